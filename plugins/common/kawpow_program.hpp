// The random program of a KawPow period: what each lane does to its 32 registers in every round.
#pragma once

#include <cstdint>
#include <vector>

namespace adit::gpu::kawpow {

inline constexpr std::uint64_t period_blocks = 3;
inline constexpr unsigned lane_registers = 32;

/// The first eleven are functions of registers a and b, in the order that the specification numbers them.
enum class Source {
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
    table,    ///< the word that register a selects
    dataset,  ///< word a of the four that the lane read in this round
};

/// A rotation to the right is given as one to the left.
enum class Merge { multiply_add, xor_multiply, rotate_xor };

/// Takes a value from its source and merges it into the register `target`.
struct Operation {
    Source source;
    unsigned a;
    unsigned b;
    unsigned target;
    Merge merge;
    unsigned places;  ///< of rotate_xor, 1 to 31
};

struct Program {
    std::vector<Operation> steps;
    std::vector<Operation> dataset_merges;  ///< after the steps, which run while the row is read
};

Program program_of(std::uint64_t period);

}  // namespace adit::gpu::kawpow
