// Measures a card's memory and integer speed. The calls have the contracts of sdk::ProbedDevice.
#pragma once

#include <adit/plugin.hpp>

#include "common/runtime/runtime.hpp"

namespace adit::gpu {

class Probe {
public:
    Probe(Runtime& runtime, u32 least_chunks) : runtime_(runtime), least_chunks_(least_chunks) {}

    double random_reads_per_second(u64 span_bytes, u32 read_bytes);
    sdk::ProbedDevice::IntegerSpeed integer_speed();
    double launch_seconds(u32 blocks);

private:
    Runtime& runtime_;
    u32 least_chunks_;
    u32 block_rounds_ = 0;  ///< It is found once, so that every launch_seconds() times the same work.
};

}  // namespace adit::gpu
