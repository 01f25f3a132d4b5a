// The 32-bit arithmetic that the dataset and the hash share.
#pragma once

#include <array>
#include <cstdint>

namespace adit::pow {

using ItemWords = std::array<std::uint32_t, 16>;

inline constexpr std::uint32_t fnv_prime = 0x01000193;

constexpr std::uint32_t fnv(std::uint32_t state, std::uint32_t input) noexcept {
    return (state * fnv_prime) ^ input;
}

}  // namespace adit::pow
