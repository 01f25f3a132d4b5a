#include "common/device/probe.hpp"

#include <algorithm>
#include <chrono>
#include <functional>

namespace adit::gpu {
namespace {

constexpr u32 vector_bytes = 16;
constexpr u32 most_blocks = 1U << 23;  // HIP counts a grid's threads in 32 bits
constexpr u32 most_rounds = 1U << 30;
constexpr u32 blocks_per_compute_unit = 16;

// Launches an amount of work on queue 0.
using Work = std::function<void(u32 amount)>;

double seconds_for(Runtime& runtime, const Work& work, u32 amount) {
    const auto start = std::chrono::steady_clock::now();
    work(amount);
    runtime.wait(0);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double least_seconds_for(Runtime& runtime, const Work& work, u32 amount) {
    double least = seconds_for(runtime, work, amount);
    for (int repeat = 1; repeat < 3; ++repeat) {
        least = std::min(least, seconds_for(runtime, work, amount));
    }
    return least;
}

// Finds the amount of work that takes about this long. Devices differ ten-thousandfold in speed.
u32 calibrate(Runtime& runtime, const Work& work, u32 amount, u32 most, double seconds) {
    seconds_for(runtime, work, amount);  // A first launch may compile or load the kernel.
    double taken = seconds_for(runtime, work, amount);
    while (taken < seconds / 4 && amount <= most / 4) {
        amount *= 4;
        taken = seconds_for(runtime, work, amount);
    }
    return static_cast<u32>(std::clamp<double>(amount * seconds / taken, 1, most));
}

double amount_per_second(Runtime& runtime, const Work& work, u32 least, u32 most, double seconds) {
    const u32 amount = std::max(least, calibrate(runtime, work, least, most, seconds));
    return amount / least_seconds_for(runtime, work, amount);
}

// The amount of this work is the number of rounds that each working thread does.
Work integer_work(Runtime& runtime, u32 blocks, u32 working_threads) {
    return [=, &runtime, kernel = require_kernel(runtime, "probe_integers"),
            sink = allocate_buffer(runtime, sizeof(u32))](u32 rounds) {
        launch(runtime, 0, kernel, blocks, ADIT_INTEGER_PROBE_THREADS, rounds, working_threads, sink);
    };
}

double integer_steps_per_second(Runtime& runtime, u32 blocks, u32 working_threads) {
    const Work work = integer_work(runtime, blocks, working_threads);
    return amount_per_second(runtime, work, 16, most_rounds, 0.05) * ADIT_PROBE_CHAINS * blocks *
           working_threads;
}

}  // namespace

double time_random_reads(Runtime& runtime, const PagedMemory& memory, u32 read_bytes, double seconds) {
    Kernel reads = require_kernel(runtime, read_bytes < page_bytes ? "probe_element_reads" : "probe_reads");
    const Buffer sink = allocate_buffer(runtime, sizeof(u32));
    ReadProbeJob job{.chunk_pages = make_divisor(memory.chunk_pages()),
                     .records = static_cast<u32>(memory.pages() * page_bytes / read_bytes),
                     .record_shift = read_bytes > page_bytes ? 1U : 0U};
    const Work work = [&](u32 blocks) {
        ++job.salt;
        launch(runtime, 0, reads, blocks, ADIT_BLOCK_THREADS, job, sink, memory.chunk_arguments());
    };
    const double blocks_per_second =
        amount_per_second(runtime, work, runtime.traits().compute_units, most_blocks, seconds);
    return blocks_per_second * ADIT_BLOCK_THREADS * ADIT_PROBE_READS * vector_bytes / read_bytes;
}

double time_bus(Runtime& runtime, const PagedMemory& memory) {
    const Chunk& chunk = memory.chunks().front();
    const auto bytes = static_cast<u32>(std::min<u64>(chunk.pages * page_bytes, 8 << 20));
    const auto staging = std::static_pointer_cast<std::byte>(runtime.allocate_staging(bytes));
    std::fill_n(staging.get(), bytes, std::byte{});
    const Work copy = [&](u32 amount) { runtime.write(0, chunk.buffer, 0, {staging.get(), amount}); };
    return bytes / least_seconds_for(runtime, copy, bytes);
}

double Probe::random_reads_per_second(u64 span_bytes, u32 read_bytes) {
    Kernel fill = require_kernel(runtime_, "probe_fill");
    const PagedMemory memory(card_, span_bytes / page_bytes, least_chunks_);
    for (const Chunk& chunk : memory.chunks()) {
        const u64 vectors = chunk.pages * page_bytes / vector_bytes;
        // The threads stride by the grid, and a large one keeps that cheap on a CPU device too.
        const u32 blocks = divide_rounding_up(std::min<u64>(vectors, u64{most_blocks} * ADIT_BLOCK_THREADS),
                                              ADIT_BLOCK_THREADS);
        launch(runtime_, 0, fill, blocks, ADIT_BLOCK_THREADS, vectors, chunk.buffer);
    }
    // A quarter of a second is long enough that launching and waking cost under a thousandth of it.
    return time_random_reads(runtime_, memory, read_bytes, 0.25);
}

sdk::ProbedDevice::IntegerSpeed Probe::integer_speed() {
    const u32 blocks = runtime_.traits().compute_units * blocks_per_compute_unit;
    return {.one_thread = integer_steps_per_second(runtime_, 1, 1),
            .whole_device = integer_steps_per_second(runtime_, blocks, ADIT_INTEGER_PROBE_THREADS)};
}

double Probe::launch_seconds(u32 blocks) {
    if (blocks > runtime_.traits().compute_units * 64) {
        throw sdk::Error(ADIT_INVALID_ARGUMENT, "a timed launch has at most 64 blocks for each compute unit");
    }
    if (block_rounds_ == 0) {
        const Work one_block = integer_work(runtime_, 1, ADIT_INTEGER_PROBE_THREADS);
        block_rounds_ = calibrate(runtime_, one_block, 16, most_rounds, 0.005);
    }
    return least_seconds_for(runtime_, integer_work(runtime_, blocks, ADIT_INTEGER_PROBE_THREADS),
                             block_rounds_);
}

}  // namespace adit::gpu
