// Targets are 256-bit big-endian numbers. A final hash meets a target that it does not exceed.
#pragma once

#include "base/hash.hpp"

namespace adit::algorithms {

inline bool meets(const Hash256& final_hash, const Hash256& target) noexcept {
    return final_hash <= target;
}

/// Returns the top 64 bits, which are all that a device compares.
std::uint64_t boundary_of(const Hash256& target) noexcept;

/// Returns 2^256 / hashes, at most 2^256 - 1. The argument must be positive and finite.
Hash256 target_for_hashes(double hashes) noexcept;

/// Returns (0xffff * 2^208) / difficulty, as in EthereumStratum/1.0.0, and at most 2^256 - 1. The argument
/// must be positive and finite.
Hash256 target_for_stratum_difficulty(double difficulty) noexcept;

/// Returns how many hashes it takes, on average, to meet the target.
double hashes_per_share(const Hash256& target) noexcept;

}  // namespace adit::algorithms
