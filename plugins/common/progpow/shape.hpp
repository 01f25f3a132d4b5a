// The shapes of ProgPoW's kernel that suit a card.
#pragma once

#include <adit/plugin.hpp>
#include <string>
#include <vector>

#include "common/runtime/kernel_interface.hpp"

namespace adit::gpu::progpow {

/// What a generation of cards gives a kernel. A unit is an SM or a compute unit.
struct ShapeLimits {
    u32 block_threads;
    u32 block_bytes;              ///< Of local memory.
    u32 unit_bytes;               ///< Of local memory.
    u32 unit_threads;             ///< How many threads of two lanes a unit has registers for.
    bool allows_one_lane = true;  ///< That takes an exchange between 16 threads.
    u32 exchange_bytes = 0;       ///< For each thread, where lanes exchange through local memory.
};

/// The capability is 61 for sm_61.
ShapeLimits nvidia_limits(int capability);

/// These are GCN's and Vega's. RDNA has more of everything for a pair of units.
inline constexpr ShapeLimits amd_limits{
    .block_threads = 1024, .block_bytes = 64 << 10, .unit_bytes = 64 << 10, .unit_threads = 512};

/// The limits above are for lanes of 32 registers. This adapts them to a variant's number.
ShapeLimits limits_for(u32 lane_registers, const ShapeLimits& limits);

struct Shape {
    u32 block_threads = 0;
    u32 table_copies = 1;
    u32 lanes = 2;             ///< That each thread computes.
    u32 blocks = 1;            ///< That should fit a unit, which bounds the registers of a thread.
    bool parks_seeds = false;  ///< Local memory has room for them, which spares eight registers.

    bool operator==(const Shape&) const = default;

    /// The local memory of a block, apart from an exchange.
    u32 local_bytes() const;

    /// The options that select it.
    std::string name() const;
};

/// Lists up to four shapes for the tuner, the safest first. Throws ADIT_INVALID_ARGUMENT if the options ask
/// for more than a block can have.
std::vector<Shape> shapes_for(const ShapeLimits& limits, const sdk::Options& options);

}  // namespace adit::gpu::progpow
