#pragma once

#include "farm/audit.hpp"
#include "supervisor/direct_worker.hpp"
#include "supervisor/epoch_data.hpp"

namespace adit::supervisor {

/// Rates are in hashes per second.
struct Benchmark {
    double dataset_seconds = 0;
    double seconds = 0;
    double hashrate = 0;  ///< as the device counts it
    double verified_hashrate = 0;
    double verified_margin = 0;
    farm::Audit::Outcome audit;
    std::optional<double> ceiling;  ///< if the plugin can probe
};

Benchmark run_benchmark(DirectWorker& worker, const EpochData& data, std::chrono::duration<double> length);

struct ReadSpeed {
    double bytes_per_second = 0;
    double hashrate = 0;  ///< that it allows
};

/// Random reads like those of a search, over a dataset of this size.
ReadSpeed measure_reads(DirectWorker& worker, std::uint64_t dataset_bytes);

}  // namespace adit::supervisor
