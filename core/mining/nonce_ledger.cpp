#include "mining/nonce_ledger.hpp"

#include <algorithm>

namespace adit::mining {

Lease NonceLedger::lease(const Hash256& header, const algorithms::Extranonce& extranonce,
                         std::uint64_t wanted) {
    Page& page = page_of(header);
    const std::uint64_t first = extranonce.first_nonce();
    const std::uint64_t last = extranonce.last_nonce();
    wanted = std::max<std::uint64_t>(wanted, 1);
    Lease found = first_gap(page, first | (page.start & (last - first)), last, wanted);
    if (found.count == 0) {
        found = first_gap(page, first, last, wanted);
    }
    if (found.count > 0) {
        spend(page, found);
    }
    return found;
}

NonceLedger::Page& NonceLedger::page_of(const Hash256& header) {
    if (const auto known = index_.find(header); known != index_.end()) {
        pages_.splice(pages_.begin(), pages_, known->second);
        return pages_.front();
    }
    if (pages_.size() == max_headers) {
        index_.erase(pages_.back().header);
        pages_.pop_back();
    }
    pages_.push_front({header, random_(), {}});
    index_[header] = pages_.begin();
    return pages_.front();
}

Lease NonceLedger::first_gap(const Page& page, std::uint64_t from, std::uint64_t last, std::uint64_t wanted) {
    const auto next = page.spent.upper_bound(from);
    if (next != page.spent.begin() && std::prev(next)->second >= from) {
        if (std::prev(next)->second >= last) {
            return {};
        }
        from = std::prev(next)->second + 1;
    }
    if (next != page.spent.end()) {
        last = std::min(last, next->first - 1);
    }
    return {from, std::min(last - from, wanted - 1) + 1};
}

void NonceLedger::spend(Page& page, Lease lease) {
    std::uint64_t last = lease.first + (lease.count - 1);
    auto next = page.spent.upper_bound(last);
    if (next != page.spent.end() && next->first == last + 1) {
        last = next->second;
        next = page.spent.erase(next);
    }
    if (next != page.spent.begin() && std::prev(next)->second + 1 == lease.first) {
        std::prev(next)->second = last;
    } else {
        page.spent.emplace(lease.first, last);
    }
}

}  // namespace adit::mining
