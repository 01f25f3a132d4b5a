// The random program of a ProgPoW period: what each lane does to its registers in every round. It is
// generated here, apart from the verifier, so that a mistake in one cannot hide in the other.
#pragma once

#include <cstdint>
#include <vector>

#include "algorithms/progpow/progpow.hpp"

namespace adit::gpu::progpow {

using Parameters = algorithms::ProgPowParameters;

/// Where an operation's value comes from. The first eleven are functions of registers a and b, in the order
/// that the specification numbers them.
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
    table,    ///< The word of the table that register a selects.
    dataset,  ///< Word a of the four that the lane read in this round.
};

/// How a value is merged into a register. A rotation to the right is given as one to the left.
enum class Merge { multiply_add, xor_multiply, rotate_xor };

/// Takes a value from its source and merges it into the register `target`.
struct Operation {
    Source source;
    unsigned a;
    unsigned b;
    unsigned target;
    Merge merge;
    unsigned places;  ///< How far rotate_xor rotates: 1 to 31.
};

struct Program {
    Parameters parameters;
    std::vector<Operation> steps;
    std::vector<Operation> dataset_merges;  ///< They follow the steps, which run while the row is read.
};

Program program_of(const Parameters& parameters, std::uint64_t period);

}  // namespace adit::gpu::progpow
