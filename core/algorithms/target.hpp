// Targets are 256-bit big-endian numbers. A final hash meets a target that it does not exceed.
#pragma once

#include "base/hash.hpp"

namespace adit::algorithms {

inline bool meets(const Hash256& final_hash, const Hash256& target) noexcept {
    return final_hash <= target;
}

/// The top 64 bits, which are all that a device compares.
std::uint64_t boundary_of(const Hash256& target) noexcept;

/// 2^256 / hashes, at most 2^256 - 1. hashes must be positive and finite.
Hash256 target_for_hashes(double hashes) noexcept;

/// (0xffff * 2^208) / difficulty, as in EthereumStratum/1.0.0, at most 2^256 - 1. The same rule applies.
Hash256 target_for_stratum_difficulty(double difficulty) noexcept;

/// The mean number of hashes between two that meet the target.
double hashes_per_share(const Hash256& target) noexcept;

}  // namespace adit::algorithms
