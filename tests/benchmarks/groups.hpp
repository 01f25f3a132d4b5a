// The groups of rows, which docs/performance.md describes.
#pragma once

#include "benchmarks/table.hpp"

#include <cstdint>

namespace adit::benchmark {

/// Of Ethash's epoch 430.
inline constexpr std::uint64_t ethash_block = 12'900'001;

struct Miner {
    std::string name;
    std::string command;  ///< for a shell, which is given $POOL, $API_PORT and $ADIT
};

struct Plan {
    std::vector<std::string> backends;  ///< of GPUs; the first takes the rows that only one does
    std::vector<Miner> miners;
    double seconds = 10;
    unsigned repeats = 3;
    double hashes_per_share = 0x1p22;
    std::string cache_folder;  ///< shared by the rows that do not measure a cold start
};

void measure_gpus(const Plan& plan, Table& table);
void measure_algorithms(const Plan& plan, Table& table);
void measure_epochs(const Plan& plan, Table& table);
void measure_splits(const Plan& plan, Table& table);
void measure_generations(const Plan& plan, Table& table);
void measure_partial_datasets(const Plan& plan, Table& table);
void measure_cpu(const Plan& plan, Table& table);
void measure_reference(const Plan& plan, Table& table);
void measure_at_pool(const Plan& plan, Table& table);
void measure_scale(const Plan& plan, Table& table);
void measure_commands(const Plan& plan, Table& table);

}  // namespace adit::benchmark
