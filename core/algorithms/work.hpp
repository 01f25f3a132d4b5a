#pragma once

#include "algorithms/epoch.hpp"
#include "base/hash.hpp"

namespace adit::algorithms {

/// The leading bits of the nonce that a pool has fixed.
struct Extranonce {
    std::uint64_t value = 0;  ///< in its place at the top of the nonce; the other bits are zero
    std::uint32_t bits = 0;   ///< below 64

    std::uint64_t first_nonce() const noexcept { return value; }
    std::uint64_t last_nonce() const noexcept { return value | (UINT64_MAX >> bits); }
    bool operator==(const Extranonce&) const = default;
};

/// What a pool asks to have searched.
struct Work {
    Hash256 header{};
    Epoch epoch;
    std::uint64_t height = 0;  ///< zero where the pool sends none
    Hash256 target{};
    Extranonce extranonce;

    bool operator==(const Work&) const = default;
};

}  // namespace adit::algorithms
