// BLAKE2b (RFC 7693) with no key and a 32-byte output. Lane is a 64-bit integer, or a vector of them, so that
// the CPU plugin can compute several hashes at once.
//
// No library serves here. OpenSSL 3.0 gives only the 64-byte output, which is another hash. The plugins and
// the portable build need a static library, and conda-forge has libsodium only as a shared one.
#pragma once

#include "base/hash.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace adit::algorithms {

inline constexpr std::size_t blake2b_block_bytes = 128;

/// Its words are little-endian.
template <class Lane>
using Blake2bBlock = std::array<Lane, 16>;

template <class Lane>
class Blake2b {
public:
    [[gnu::always_inline]] explicit Blake2b(std::uint64_t output_bytes = 32) noexcept {
        for (std::size_t i = 0; i < state_.size(); ++i) {
            state_[i] = Lane{} + initial[i];
        }
        state_[0] ^= 0x01010000 | output_bytes;
    }

    /// Takes in a block. The last one has `bytes` of the message, and zeros after them.
    [[gnu::always_inline]] void add(const Blake2bBlock<Lane>& block, std::uint64_t bytes,
                                    bool is_last) noexcept {
        length_ += bytes;
        Work work;
#pragma GCC unroll 8
        for (std::size_t i = 0; i < state_.size(); ++i) {
            work[i] = state_[i];
            work[8 + i] = Lane{} + initial[i];
        }
        work[12] ^= length_;
        work[14] ^= is_last ? UINT64_MAX : 0;
#pragma GCC unroll 12
        for (std::size_t round = 0; round < 12; ++round) {
            const auto& order = orders[round % orders.size()];
#pragma GCC unroll 8
            for (std::size_t i = 0; i < 8; ++i) {
                mix(work, i % 4, i / 4, block[order[2 * i]], block[order[2 * i + 1]]);
            }
        }
#pragma GCC unroll 8
        for (std::size_t i = 0; i < state_.size(); ++i) {
            state_[i] ^= work[i] ^ work[8 + i];
        }
    }

    /// After the last block, the hash is the start of this.
    const std::array<Lane, 8>& state() const noexcept { return state_; }

private:
    using Work = std::array<Lane, 16>;

    static constexpr std::array<std::uint64_t, 8> initial{
        0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
        0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

    static constexpr std::array<std::array<std::uint8_t, 16>, 10> orders{{
        {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
        {14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
        {11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4},
        {7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
        {9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13},
        {2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
        {12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11},
        {13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
        {6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5},
        {10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0},
    }};

    [[gnu::always_inline]] static void xor_and_rotate(Lane& lane, const Lane& other, int bits) noexcept {
        lane ^= other;
        lane = (lane >> bits) | (lane << (64 - bits));
    }

    /// The function G, on a column of the 4 by 4 matrix or, with a slant of 1, on a diagonal.
    [[gnu::always_inline]] static void mix(Work& work, std::size_t column, std::size_t slant,
                                           const Lane& first, const Lane& second) noexcept {
        Lane& a = work[column];
        Lane& b = work[4 + (column + slant) % 4];
        Lane& c = work[8 + (column + 2 * slant) % 4];
        Lane& d = work[12 + (column + 3 * slant) % 4];
        a += b + first;
        xor_and_rotate(d, a, 32);
        c += d;
        xor_and_rotate(b, c, 24);
        a += b + second;
        xor_and_rotate(d, a, 16);
        c += d;
        xor_and_rotate(b, c, 63);
    }

    std::array<Lane, 8> state_;
    std::uint64_t length_ = 0;
};

/// Hashes a message of at most one block.
inline Hash256 blake2b256(std::span<const std::uint8_t> message) noexcept {
    Blake2bBlock<std::uint64_t> block{};
    std::memcpy(block.data(), message.data(), message.size());
    Blake2b<std::uint64_t> hash;
    hash.add(block, message.size(), true);
    Hash256 result;
    std::memcpy(result.data(), hash.state().data(), result.size());
    return result;
}

}  // namespace adit::algorithms
