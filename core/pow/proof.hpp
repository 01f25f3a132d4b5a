// The reference hash of every algorithm, from the light cache.
#pragma once

#include "pow/algorithm.hpp"
#include "pow/dataset.hpp"
#include "pow/hash.hpp"

#include <vector>

namespace adit::pow {

struct Attempt {
    Hash256 header{};
    std::uint64_t height = 0;
    std::uint64_t nonce = 0;
};

/// More attempts than this in one call of hash_many() save no more time.
inline constexpr std::size_t attempts_at_once = 32;

/// It takes milliseconds. A KawPow dataset has at least two pages.
HashResult hash(Algorithm algorithm, const LightDataset& dataset, const Hash256& header, std::uint64_t height,
                std::uint64_t nonce) noexcept;

/// hash() of each attempt. They wait for memory together, so each takes a fraction of the time.
std::vector<HashResult> hash_many(Algorithm algorithm, const LightDataset& dataset,
                                  std::span<const Attempt> attempts);

/// The number of each of a hash's reads, in order. They are page_bytes_of() in size.
using Reads = std::array<std::uint32_t, 64>;

/// hash(), whatever the hint, which it corrects. With a right one it takes a fraction of the time.
HashResult hash_with_hint(Algorithm algorithm, const LightDataset& dataset, const Attempt& attempt,
                          Reads& hint) noexcept;

/// The final hash that a claimed mix hash would give. It takes a microsecond, and does not check the mix.
Hash256 final_hash(Algorithm algorithm, const Hash256& header, std::uint64_t nonce,
                   const Hash256& mix_hash) noexcept;

/// The first items of the dataset, if every hash reads them. Keep them as its first_items to spare each
/// hash from computing them again.
std::vector<Hash512> table_of(Algorithm algorithm, const LightDataset& dataset);

/// Heights with the same program hash alike.
std::uint64_t program_of(Algorithm algorithm, std::uint64_t height) noexcept;

/// The size of each of a hash's reads.
std::uint32_t page_bytes_of(Algorithm algorithm) noexcept;

}  // namespace adit::pow
