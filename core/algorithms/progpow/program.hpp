// The parameters of a ProgPoW variant, and the random program that they give for each period of blocks.
#pragma once

#include "algorithms/words.hpp"

#include <array>
#include <cstdint>
#include <string_view>

namespace adit::algorithms {

/// What the two Keccak states of a hash hold beside the header, the nonce and the mix hash.
enum class KeccakForm {
    tagged,  ///< KawPow's: the variant's tag, one character a word.
    padded,  ///< ProgPoW 0.9.4's: two constants.
    bare,    ///< ProgPoW 0.9.2's: zeros. The closing state has the header again, and a seed of 64 bits.
};

/// What sets one ProgPoW variant apart from another.
struct ProgPowParameters {
    static constexpr std::uint32_t max_registers = 32;
    static constexpr std::uint32_t max_steps = 32;  ///< The limit on each of the two counts of steps.
    static constexpr std::size_t tag_length = 15;
    static constexpr std::uint32_t math_operations = 11;

    std::string_view name;                ///< The name that plugins know it by, as a string literal.
    std::uint64_t blocks_per_period = 0;  ///< The program changes after this many blocks.
    std::uint32_t registers = 0;          ///< The registers in each lane. A math step needs two.
    std::uint32_t table_steps = 0;  ///< Table reads in each round: the specification's cache operations.
    std::uint32_t math_steps = 0;   ///< Math operations in each round.
    std::string_view tag{};         ///< Only the tagged form has one.
    KeccakForm keccak = KeccakForm::tagged;
    std::uint32_t rounds = rounds_per_hash;  ///< Reads of the dataset: 16, 32, 48 or 64.
    std::uint32_t add_selector = 0;  ///< The number that selects addition. The other operations follow it.
};

/// Marsaglia's KISS99 random number generator, which makes the program and fills the registers.
class Kiss99 {
public:
    constexpr Kiss99(std::uint32_t z, std::uint32_t w, std::uint32_t j, std::uint32_t c) noexcept
        : z_(z), w_(w), j_(j), c_(c) {}

    /// Seeds the generator as ProgPoW does, with a running FNV-1a hash of the four words.
    static constexpr Kiss99 seeded(const std::array<std::uint32_t, 4>& words) noexcept {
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

/// The steps that a hash takes in each round.
struct ProgPowProgram {
    /// Says which register takes a step's value, and how the two are combined.
    struct Merge {
        enum class Kind : std::uint8_t { scale_then_add, xor_then_scale, rotate_left, rotate_right };

        std::uint8_t destination;
        Kind kind;
        std::uint8_t places;  ///< How far the two rotating kinds rotate.
    };

    /// The math operations are in the specification's order, since a random number selects one.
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
        table_read,  ///< Reads the word of the table that register a names. It is not a math operation.
    };

    /// Computes a value from the registers a and b, and merges it into a register.
    struct Step {
        Operation operation;
        std::uint8_t a;
        std::uint8_t b;
        Merge merge;
    };

    std::array<Step, 2 * ProgPowParameters::max_steps> steps;
    std::uint32_t step_count;
    /// These merge the four words that each lane takes from the round's read of the dataset.
    std::array<Merge, 4> row_merges;
};

/// Generates the program for a block. The parameters must be ones that ProgPow's constructor accepts.
ProgPowProgram progpow_program(const ProgPowParameters& parameters, std::uint64_t height) noexcept;

}  // namespace adit::algorithms
