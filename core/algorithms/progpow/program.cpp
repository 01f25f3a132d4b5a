#include "algorithms/progpow/program.hpp"

#include <numeric>
#include <utility>

namespace adit::algorithms {
namespace {

using Merge = KawPowProgram::Merge;
using Operation = KawPowProgram::Operation;

Merge merge_of(std::uint8_t destination, std::uint32_t draw) noexcept {
    return {destination, static_cast<Merge::Kind>(draw % 4),
            static_cast<std::uint8_t>((draw >> 16) % 31 + 1)};
}

}  // namespace

KawPowProgram kawpow_program(std::uint64_t height) noexcept {
    const std::uint64_t period = height / kawpow_blocks_per_period;
    const auto low = static_cast<std::uint32_t>(period);
    const auto high = static_cast<std::uint32_t>(period >> 32);
    Kiss99 draw = Kiss99::folding({low, high, low, high});

    std::array<std::uint8_t, kawpow_registers> destinations{};
    std::iota(destinations.begin(), destinations.end(), 0);
    std::array sources = destinations;
    for (std::uint32_t i = kawpow_registers - 1; i > 0; --i) {
        std::swap(destinations[i], destinations[draw() % (i + 1)]);
        std::swap(sources[i], sources[draw() % (i + 1)]);
    }
    auto next_merge = [&, used = 0U]() mutable { return merge_of(destinations[used++], draw()); };

    KawPowProgram program{};
    auto* step = program.steps.begin();
    for (std::uint32_t i = 0; i < KawPowProgram::math_steps; ++i) {
        if (i < KawPowProgram::table_steps) {
            *step++ = {Operation::table_read, sources[i], 0, next_merge()};
        }
        const std::uint32_t pair = draw() % (kawpow_registers * (kawpow_registers - 1));
        const auto a = static_cast<std::uint8_t>(pair % kawpow_registers);
        auto b = static_cast<std::uint8_t>(pair / kawpow_registers);
        b += b >= a ? 1 : 0;
        const auto operation =
            static_cast<Operation>(draw() % static_cast<std::uint32_t>(Operation::table_read));
        *step++ = {operation, a, b, next_merge()};
    }
    program.row_merges = {merge_of(0, draw()), next_merge(), next_merge(), next_merge()};
    return program;
}

}  // namespace adit::algorithms
