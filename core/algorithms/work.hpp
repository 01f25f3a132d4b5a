// What a pool's job gives to be hashed.
#pragma once

#include "algorithms/epoch.hpp"
#include "base/hash.hpp"

namespace adit::algorithms {

/// The leading bits of the nonce that a pool has fixed.
struct Extranonce {
    std::uint64_t value = 0;  ///< The fixed bits, in their place at the top. The other bits are zero.
    std::uint32_t bits = 0;   ///< How many bits are fixed. It is below 64.

    std::uint64_t first_nonce() const noexcept { return value; }
    std::uint64_t last_nonce() const noexcept { return value | (UINT64_MAX >> bits); }
    bool operator==(const Extranonce&) const = default;
};

/// What a pool asks to have searched.
struct Work {
    Hash256 header{};
    Epoch epoch;
    std::uint64_t height = 0;  ///< It is zero if the pool sends no height.
    Hash256 target{};
    Extranonce extranonce;

    bool operator==(const Work&) const = default;
};

}  // namespace adit::algorithms
