// The measurements of the probe extension. A compute unit is one of the pool's threads.
#pragma once

#include "kernel.hpp"
#include "thread_pool.hpp"

namespace adit::cpu {

/// Returns the reads per second of all threads together.
double measure_random_reads(ThreadPool& pool, std::span<Item> memory, std::uint32_t read_bytes);

/// Returns the multiply-and-xor steps per second in one chain of dependent steps.
double measure_one_thread();

/// Returns the steps per second on every word of every vector of every thread.
double measure_whole_device(ThreadPool& pool, const Kernel& kernel);

/// Returns the seconds that this many equal blocks of work take.
double measure_launch(ThreadPool& pool, const Kernel& kernel, std::uint32_t blocks);

}  // namespace adit::cpu
