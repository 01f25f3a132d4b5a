// Keccak-f for any lane type: an integer, or a vector of them for several states side by side.
// All of it is inlined, so that it takes on the instruction set of its caller.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace adit::algorithms {

static_assert(std::endian::native == std::endian::little, "bytes are read as lanes and words in place");

template <class Lane>
using KeccakState = std::array<Lane, 25>;

inline constexpr std::size_t keccak256_rate_lanes = 17;
inline constexpr std::size_t keccak512_rate_lanes = 9;

namespace detail {

inline constexpr std::array<std::uint64_t, 24> round_constants{
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000, 0x000000000000808b,
    0x0000000080000001, 0x8000000080008081, 0x8000000000008009, 0x000000000000008a, 0x0000000000000088,
    0x0000000080008009, 0x000000008000000a, 0x000000008000808b, 0x800000000000008b, 0x8000000000008089,
    0x8000000000008003, 0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008};

inline constexpr std::array<unsigned, 25> rotations{0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                                    25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};

template <class Word, class Lane>
[[gnu::always_inline]] inline void rotate_left(Lane& lane, unsigned places) noexcept {
    constexpr unsigned bits = 8 * sizeof(Word);
    lane = (lane << (places % bits)) | (lane >> (-places % bits));
}

template <class Word, class Lane>
[[gnu::always_inline]] inline void keccak_round(const KeccakState<Lane>& from, KeccakState<Lane>& to,
                                                Word constant) noexcept {
    Lane parity[5];
    Lane theta[5];
#pragma GCC unroll 5
    for (std::size_t x = 0; x < 5; ++x) {
        parity[x] = from[x] ^ from[x + 5] ^ from[x + 10] ^ from[x + 15] ^ from[x + 20];
    }
#pragma GCC unroll 5
    for (std::size_t x = 0; x < 5; ++x) {
        theta[x] = parity[(x + 1) % 5];
        rotate_left<Word>(theta[x], 1);
        theta[x] ^= parity[(x + 4) % 5];
    }
#pragma GCC unroll 5
    for (std::size_t y = 0; y < 5; ++y) {
        Lane row[5];
#pragma GCC unroll 5
        for (std::size_t x = 0; x < 5; ++x) {
            const std::size_t column = (x + 3 * y) % 5;
            row[x] = from[column + 5 * x] ^ theta[column];
            rotate_left<Word>(row[x], rotations[column + 5 * x]);
        }
#pragma GCC unroll 5
        for (std::size_t x = 0; x < 5; ++x) {
            to[x + 5 * y] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
        }
    }
    to[0] ^= constant;
}

}  // namespace detail

/// Applies Keccak-f[1600] if Word has 64 bits, and Keccak-f[800] if it has 32.
template <class Word = std::uint64_t, class Lane>
[[gnu::always_inline]] inline void keccak_permute(KeccakState<Lane>& state) noexcept {
    constexpr std::size_t rounds = sizeof(Word) == sizeof(std::uint64_t) ? 24 : 22;
    KeccakState<Lane> between;
    for (std::size_t round = 0; round < rounds; round += 2) {
        detail::keccak_round<Word>(state, between, detail::round_constants[round]);
        detail::keccak_round<Word>(between, state, detail::round_constants[round + 1]);
    }
}

/// Pads a message of whole lanes that is shorter than the rate, in a state that is otherwise zero.
template <class Lane>
[[gnu::always_inline]] inline void keccak_pad(KeccakState<Lane>& state, std::size_t message_lanes,
                                              std::size_t rate_lanes) noexcept {
    state[message_lanes] ^= std::uint64_t{1};
    state[rate_lanes - 1] ^= std::uint64_t{1} << 63;
}

}  // namespace adit::algorithms
