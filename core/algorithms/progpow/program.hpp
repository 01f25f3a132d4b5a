// The steps that a KawPow hash takes in each round. They change with the period.
#pragma once

#include "algorithms/words.hpp"

#include <array>
#include <cstdint>

namespace adit::algorithms {

inline constexpr std::uint64_t kawpow_blocks_per_period = 3;
inline constexpr std::uint32_t kawpow_registers = 32;

class Kiss99 {
public:
    constexpr Kiss99(std::uint32_t z, std::uint32_t w, std::uint32_t j, std::uint32_t c) noexcept
        : z_(z), w_(w), j_(j), c_(c) {}

    /// Seeded as KawPow does it, by folding in one word after the other.
    static constexpr Kiss99 folding(const std::array<std::uint32_t, 4>& words) noexcept {
        const std::uint32_t z = fnv1a(fnv_basis, words[0]);
        const std::uint32_t w = fnv1a(z, words[1]);
        const std::uint32_t j = fnv1a(w, words[2]);
        return {z, w, j, fnv1a(j, words[3])};
    }

    constexpr std::uint32_t operator()() noexcept {
        z_ = 36969 * (z_ & 0xffff) + (z_ >> 16);
        w_ = 18000 * (w_ & 0xffff) + (w_ >> 16);
        j_ ^= j_ << 17;
        j_ ^= j_ >> 13;
        j_ ^= j_ << 5;
        c_ = 69069 * c_ + 1234567;
        return (((z_ << 16) + w_) ^ c_) + j_;
    }

private:
    std::uint32_t z_, w_, j_, c_;
};

struct KawPowProgram {
    /// Where a step's value goes, and how.
    struct Merge {
        enum class Kind : std::uint8_t { scale_then_add, xor_then_scale, rotate_left, rotate_right };

        std::uint8_t destination;
        Kind kind;
        std::uint8_t places;  ///< of a rotation
    };

    enum class Operation : std::uint8_t {
        add,
        multiply,
        multiply_high,
        minimum,
        rotate_left,
        rotate_right,
        bit_and,
        bit_or,
        bit_xor,
        leading_zeros,
        one_bits,
        table_read,  ///< of the word that register a names; the only one that is never drawn
    };

    struct Step {
        Operation operation;
        std::uint8_t a;
        std::uint8_t b;
        Merge merge;
    };

    static constexpr std::uint32_t table_steps = 11;
    static constexpr std::uint32_t math_steps = 18;

    std::array<Step, table_steps + math_steps> steps;
    std::array<Merge, 4> row_merges;
};

KawPowProgram kawpow_program(std::uint64_t height) noexcept;

}  // namespace adit::algorithms
