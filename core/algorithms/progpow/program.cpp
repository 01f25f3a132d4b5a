#include "algorithms/progpow/program.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace adit::algorithms {
namespace {

using Merge = ProgPowProgram::Merge;
using Operation = ProgPowProgram::Operation;

Merge merge_of(std::uint8_t destination, std::uint32_t draw) noexcept {
    return {destination, static_cast<Merge::Kind>(draw % 4),
            static_cast<std::uint8_t>((draw >> 16) % 31 + 1)};
}

}  // namespace

ProgPowProgram progpow_program(const ProgPowParameters& parameters, std::uint64_t height) noexcept {
    const std::uint32_t registers = parameters.registers;
    const std::uint64_t period = height / parameters.blocks_per_period;
    const auto low = static_cast<std::uint32_t>(period);
    const auto high = static_cast<std::uint32_t>(period >> 32);
    Kiss99 draw = Kiss99::seeded({low, high, low, high});

    std::array<std::uint8_t, ProgPowParameters::max_registers> destinations{};
    std::iota(destinations.begin(), destinations.end(), 0);
    std::array sources = destinations;
    for (std::uint32_t i = registers - 1; i > 0; --i) {
        std::swap(destinations[i], destinations[draw() % (i + 1)]);
        std::swap(sources[i], sources[draw() % (i + 1)]);
    }
    auto next_merge = [&, used = 0U]() mutable { return merge_of(destinations[used++ % registers], draw()); };

    ProgPowProgram program{};
    for (std::uint32_t i = 0; i < std::max(parameters.table_steps, parameters.math_steps); ++i) {
        if (i < parameters.table_steps) {
            program.steps[program.step_count++] = {Operation::table_read, sources[i % registers], 0,
                                                   next_merge()};
        }
        if (i < parameters.math_steps) {
            const std::uint32_t pair = draw() % (registers * (registers - 1));
            const auto a = static_cast<std::uint8_t>(pair % registers);
            auto b = static_cast<std::uint8_t>(pair / registers);
            b += b >= a ? 1 : 0;
            constexpr std::uint32_t choices = ProgPowParameters::math_operations;
            const auto operation =
                static_cast<Operation>((draw() % choices + choices - parameters.add_selector) % choices);
            program.steps[program.step_count++] = {operation, a, b, next_merge()};
        }
    }
    program.row_merges = {merge_of(0, draw()), next_merge(), next_merge(), next_merge()};
    return program;
}

}  // namespace adit::algorithms
