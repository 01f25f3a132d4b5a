// What a pool's job gives to be hashed.
#pragma once

#include "algorithms/epoch.hpp"
#include "algorithms/hash_function.hpp"
#include "base/hash.hpp"

#include <span>
#include <vector>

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
    Hash256 header{};  ///< It identifies the work. Where there is a long header, it is only a digest of that.
    Epoch epoch;
    std::uint64_t height = 0;  ///< It is zero if the pool sends no height.
    Hash256 target{};
    Extranonce extranonce;
    std::vector<std::uint8_t> long_header{};  ///< It is empty unless the hash takes more than 32 bytes.

    /// Sets both headers. The last 8 bytes are the place of the nonce, and are cleared.
    void set_long_header(std::span<const std::uint8_t> bytes);
    /// Takes a header of either length.
    void set_header(std::span<const std::uint8_t> bytes);

    /// The result points into this.
    Attempt attempt(std::uint64_t nonce) const { return {header, height, nonce, long_header}; }

    bool operator==(const Work&) const = default;
};

/// Returns work that no pool knows, with a random header of the function's length.
Work random_work(const HashFunction& function, const Epoch& epoch, std::uint64_t height);

}  // namespace adit::algorithms
