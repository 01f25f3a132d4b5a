// The measurements of the probe extension. A compute unit is one of the crew's threads.
#pragma once

#include "crew.hpp"
#include "kernel.hpp"

namespace adit::cpu {

double measure_random_reads(Crew& crew, std::span<Item> memory, std::uint32_t read_bytes);

/// Steps per second of one chain of dependent steps.
double measure_one_thread();

/// Steps per second on every word of every vector of every thread.
double measure_whole_device(Crew& crew, const Kernel& kernel);

double measure_launch(Crew& crew, const Kernel& kernel, std::uint32_t blocks);

}  // namespace adit::cpu
