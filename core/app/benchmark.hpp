#pragma once

#include "app/direct_worker.hpp"
#include "mining/audit.hpp"
#include "mining/epoch_data.hpp"

namespace adit::mining {

struct Benchmark {
    double dataset_seconds = 0;
    double seconds = 0;
    HitCount count;
    std::uint64_t recomputed_hits = 0;
    std::uint64_t wrong_hits = 0;
    std::optional<double> ceiling;       ///< in hashes per second, if the plugin can probe
    std::optional<double> watts;         ///< if the device has that sensor
    std::optional<std::string> variant;  ///< if it has variants

    /// As the device counts it.
    double hashrate() const { return static_cast<double>(count.hashes) / seconds; }
    double verified_hashrate() const { return hashrate() * count.verified_fraction(); }
    bool agrees() const { return wrong_hits == 0 && count.is_plausible(); }
};

Benchmark run_benchmark(devices::DirectWorker& worker, const EpochData& data, std::uint64_t height,
                        std::chrono::duration<double> length);

struct ReadSpeed {
    double bytes_per_second = 0;
    double hashrate = 0;  ///< that it allows
};

/// Random reads like those of a search, over a dataset of this size.
ReadSpeed measure_reads(devices::DirectWorker& worker, const algorithms::HashFunction& function,
                        std::uint64_t dataset_bytes);

}  // namespace adit::mining
