#include "algorithms/fishhash/fishhash.hpp"

#include "algorithms/fishhash/blake3.hpp"

#include <algorithm>
#include <bit>

namespace adit::algorithms {
namespace {

Hash512 opening_hash(const Attempt& attempt) noexcept {
    std::array<std::uint8_t, FishHash::long_header_bytes - sizeof attempt.nonce> before_nonce{};
    std::copy_n(attempt.long_header.begin(), std::min(attempt.long_header.size(), before_nonce.size()),
                before_nonce.begin());
    return blake3(concatenated(before_nonce, __builtin_bswap64(attempt.nonce)));
}

Hash256 closing_hash(const Hash512& opening, const Hash256& mix_hash) noexcept {
    Hash256 hash;
    std::copy_n(blake3(concatenated(opening, mix_hash)).begin(), hash.size(), hash.begin());
    return hash;
}

/// Advances all hashes together, so that the items of each round are computed in one go.
std::vector<TracedHash> trace_many(const LightDataset& dataset, std::span<const Attempt> attempts) {
    constexpr std::size_t width = std::size_t{2} * FishHashChain::reads_per_round;
    std::vector<FishHashChain> chains(attempts.size());
    std::vector<TracedHash> traces(attempts.size());
    std::vector<std::uint32_t> indices(attempts.size() * width);
    std::vector<Hash512> items(indices.size());
    for (std::size_t i = 0; i < chains.size(); ++i) {
        chains[i].start(attempts[i]);
    }
    for (std::uint32_t round = 0; round < FishHashChain::rounds; ++round) {
        for (std::size_t i = 0; i < chains.size(); ++i) {
            for (std::size_t which = 0; which < FishHashChain::reads_per_round; ++which) {
                const std::uint32_t page = chains[i].next_read(which, dataset.pages);
                traces[i].pages_needed = std::max(traces[i].pages_needed, page + 1);
                indices[i * width + 2 * which] = 2 * page;
                indices[i * width + 2 * which + 1] = 2 * page + 1;
            }
        }
        dataset_items(dataset, indices, items);
        for (std::size_t i = 0; i < chains.size(); ++i) {
            chains[i].take_round(&items[i * width], &items[i * width + 2], &items[i * width + 4]);
        }
    }
    for (std::size_t i = 0; i < chains.size(); ++i) {
        traces[i].result = chains[i].finish();
    }
    return traces;
}

}  // namespace

void FishHashChain::start(const Attempt& attempt) noexcept {
    opening_ = opening_hash(attempt);
    mix_ = std::bit_cast<Mix>(concatenated(opening_, opening_));
}

HashResult FishHashChain::finish() const noexcept {
    const Hash256 mix_hash = folded(mix_);
    return {mix_hash, closing_hash(opening_, mix_hash)};
}

std::vector<HashResult> FishHash::hash_many(const LightDataset& dataset,
                                            std::span<const Attempt> attempts) const {
    std::vector<HashResult> results(attempts.size());
    std::ranges::transform(trace_many(dataset, attempts), results.begin(), &TracedHash::result);
    return results;
}

TracedHash FishHash::trace(const LightDataset& dataset, const Attempt& attempt) const {
    return trace_many(dataset, {&attempt, 1}).front();
}

Hash256 FishHash::final_hash(const Attempt& attempt, const Hash256& mix_hash) const {
    return closing_hash(opening_hash(attempt), mix_hash);
}

}  // namespace adit::algorithms
