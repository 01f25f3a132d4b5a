#include "mining/nonce_ledger.hpp"

#include <algorithm>

namespace adit::mining {

Lease NonceLedger::lease(const Hash256& header, const algorithms::Extranonce& extranonce,
                         std::uint64_t wanted) {
    HeaderRecord& record = record_of(header);
    const std::uint64_t first = extranonce.first_nonce();
    const std::uint64_t last = extranonce.last_nonce();
    wanted = std::max<std::uint64_t>(wanted, 1);
    Lease found = first_gap(record, first | (record.start & (last - first)), last, wanted);
    if (found.count == 0) {
        found = first_gap(record, first, last, wanted);
    }
    if (found.count > 0) {
        spend(record, found);
    }
    return found;
}

NonceLedger::HeaderRecord& NonceLedger::record_of(const Hash256& header) {
    if (const auto known = index_.find(header); known != index_.end()) {
        records_.splice(records_.begin(), records_, known->second);
        return records_.front();
    }
    if (records_.size() == max_headers) {
        index_.erase(records_.back().header);
        records_.pop_back();
    }
    records_.push_front({header, random_(), {}});
    index_[header] = records_.begin();
    return records_.front();
}

Lease NonceLedger::first_gap(const HeaderRecord& record, std::uint64_t from, std::uint64_t last,
                             std::uint64_t wanted) {
    const auto next = record.spent.upper_bound(from);
    if (next != record.spent.begin() && std::prev(next)->second >= from) {
        if (std::prev(next)->second >= last) {
            return {};
        }
        from = std::prev(next)->second + 1;
    }
    if (next != record.spent.end()) {
        last = std::min(last, next->first - 1);
    }
    return {from, std::min(last - from, wanted - 1) + 1};
}

void NonceLedger::spend(HeaderRecord& record, Lease lease) {
    std::uint64_t last = lease.first + (lease.count - 1);
    auto next = record.spent.upper_bound(last);
    if (next != record.spent.end() && next->first == last + 1) {
        last = next->second;
        next = record.spent.erase(next);
    }
    if (next != record.spent.begin() && std::prev(next)->second + 1 == lease.first) {
        std::prev(next)->second = last;
    } else {
        record.spent.emplace(lease.first, last);
    }
}

}  // namespace adit::mining
