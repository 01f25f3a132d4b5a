// The arithmetic that the light cache, the dataset and the hashes share.
#pragma once

#include "base/hash.hpp"

#include <bit>
#include <cstring>

namespace adit::algorithms {

using ItemWords = std::array<std::uint32_t, 16>;

inline constexpr std::uint32_t rounds_per_hash = 64;
inline constexpr std::uint32_t fnv_prime = 0x01000193;
inline constexpr std::uint32_t fnv_basis = 0x811c9dc5;

constexpr std::uint32_t fnv(std::uint32_t state, std::uint32_t input) noexcept {
    return (state * fnv_prime) ^ input;
}

constexpr std::uint32_t fnv1a(std::uint32_t state, std::uint32_t input) noexcept {
    return (state ^ input) * fnv_prime;
}

/// Reduces each run of four words to one, which gives the mix hash of Ethash and of FishHash.
inline Hash256 folded(const std::array<std::uint32_t, 32>& mix) noexcept {
    std::array<std::uint32_t, 8> words{};
    for (std::size_t k = 0; k < words.size(); ++k) {
        words[k] = fnv(fnv(fnv(mix[4 * k], mix[4 * k + 1]), mix[4 * k + 2]), mix[4 * k + 3]);
    }
    return std::bit_cast<Hash256>(words);
}

/// Reads one element of memory that is taken as an array of Number, however it is aligned.
template <class Number>
Number read(const void* memory, std::size_t index) noexcept {
    Number number = 0;
    std::memcpy(&number, static_cast<const char*>(memory) + index * sizeof number, sizeof number);
    return number;
}

/// Returns the bytes of the first value, followed by those of the second.
template <class First, class Second>
auto concatenated(const First& first, const Second& second) noexcept {
    std::array<std::uint8_t, sizeof first + sizeof second> bytes;
    std::memcpy(bytes.data(), &first, sizeof first);
    std::memcpy(&bytes[sizeof first], &second, sizeof second);
    return bytes;
}

}  // namespace adit::algorithms

/// Compiles a function also for x86-64 with AVX2 and BMI. The loader picks the copy that suits the processor.
/// That happens before TSan has started and would crash it, so TSan builds have one copy. So do Clang's,
/// since Clang 19 leaves out the templates that only such a function uses.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
#define ADIT_CLONED_FOR_AVX2 [[gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define ADIT_CLONED_FOR_AVX2
#endif
