// The arithmetic that the light cache, the dataset and the hash share.
#pragma once

#include "pow/hash.hpp"

#include <cstring>

namespace adit::pow {

using ItemWords = std::array<std::uint32_t, 16>;

inline constexpr std::uint32_t fnv_prime = 0x01000193;

constexpr std::uint32_t fnv(std::uint32_t state, std::uint32_t input) noexcept {
    return (state * fnv_prime) ^ input;
}

/// Element index of an item, seen as an array of such numbers.
template <class Number>
Number read(const Hash512& item, std::size_t index) noexcept {
    Number number = 0;
    std::memcpy(&number, &item[index * sizeof number], sizeof number);
    return number;
}

}  // namespace adit::pow
