#include "search.hpp"

#include <bit>

namespace adit::cpu {

Search::Search(const adit_batch& batch, const Dataset& dataset, const Kernel& kernel,
               const std::atomic<std::uint64_t>& live_generation)
    : batch_(batch), dataset_(dataset), kernel_(kernel), live_generation_(live_generation) {}

bool Search::step() noexcept {
    if (batch_.generation < live_generation_) {
        return false;
    }
    const std::uint32_t offset = claimed_.fetch_add(group_size);
    if (offset >= batch_.count) {
        return false;
    }
    const std::uint64_t first_nonce = batch_.first_nonce + offset;
    std::array<Hashed, group_size> group;
    const auto results = std::span(group).first(std::min(group_size, batch_.count - offset));
    kernel_.hash_group(dataset_.view(), {std::bit_cast<Hash256>(batch_.header), batch_.height, first_nonce},
                       results);

    for (std::size_t i = 0; i < results.size(); ++i) {
        if (results[i].leading_bits > batch_.boundary) {
            continue;
        }
        if (const std::uint32_t slot = found_++; slot < hits_.size()) {
            hits_[slot].nonce = first_nonce + i;
            std::ranges::copy(results[i].mix_hash, hits_[slot].mix_hash);
        }
    }
    return true;
}

bool Search::report(adit_batch_result& result) const {
    result.hashes = std::min(claimed_.load(), batch_.count);
    result.hit_count = std::min<std::uint32_t>(found_, hits_.size());
    result.overflow = found_ - result.hit_count;
    std::copy_n(hits_.begin(), result.hit_count, result.hits);
    return result.hashes == batch_.count;
}

}  // namespace adit::cpu
