#include "algorithms/fishhash/blake3.hpp"

#include <algorithm>
#include <bit>

namespace adit::algorithms {
namespace {

using Words = std::array<std::uint32_t, 16>;

constexpr std::uint32_t chunk_start = 1;
constexpr std::uint32_t chunk_end = 2;
constexpr std::uint32_t root = 8;

constexpr Words initial{0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                        0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
constexpr std::array<std::uint8_t, 16> permutation{2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8};

/// The function G, on a column of the 4 by 4 matrix or, with a slant of 1, on a diagonal.
[[gnu::always_inline]] inline void mix(Words& state, std::size_t column, std::size_t slant,
                                       std::uint32_t first, std::uint32_t second) noexcept {
    std::uint32_t& a = state[column];
    std::uint32_t& b = state[4 + (column + slant) % 4];
    std::uint32_t& c = state[8 + (column + 2 * slant) % 4];
    std::uint32_t& d = state[12 + (column + 3 * slant) % 4];
    a += b + first;
    d = std::rotr(d ^ a, 16);
    c += d;
    b = std::rotr(b ^ c, 12);
    a += b + second;
    d = std::rotr(d ^ a, 8);
    c += d;
    b = std::rotr(b ^ c, 7);
}

/// Only the first 8 words of the chaining value count.
Words compress(const Words& chained, Words block, std::uint32_t bytes, std::uint32_t flags) noexcept {
    Words state{};
    std::copy_n(chained.begin(), 8, state.begin());
    std::copy_n(initial.begin(), 4, state.begin() + 8);
    state[14] = bytes;
    state[15] = flags;
#pragma GCC unroll 7
    for (int round = 0; round < 7; ++round) {
#pragma GCC unroll 8
        for (std::size_t i = 0; i < 8; ++i) {
            mix(state, i % 4, i / 4, block[2 * i], block[2 * i + 1]);
        }
        const Words before = block;
#pragma GCC unroll 16
        for (std::size_t i = 0; i < permutation.size(); ++i) {
            block[i] = before[permutation[i]];
        }
    }
    for (std::size_t i = 0; i < 8; ++i) {
        state[i] ^= state[8 + i];
        state[8 + i] ^= chained[i];
    }
    return state;
}

}  // namespace

Hash512 blake3(std::span<const std::uint8_t> message) noexcept {
    Words state = initial;
    for (std::uint32_t flags = chunk_start; (flags & chunk_end) == 0; flags &= ~chunk_start) {
        Hash512 block{};
        const std::size_t bytes = std::min(message.size(), block.size());
        std::copy_n(message.begin(), bytes, block.begin());
        message = message.subspan(bytes);
        flags |= message.empty() ? chunk_end | root : 0;
        state = compress(state, std::bit_cast<Words>(block), static_cast<std::uint32_t>(bytes), flags);
    }
    return std::bit_cast<Hash512>(state);
}

}  // namespace adit::algorithms
