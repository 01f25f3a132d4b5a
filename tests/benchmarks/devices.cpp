// Rows from `adit bench`.
#include "algorithms/algorithm.hpp"
#include "benchmarks/groups.hpp"
#include "support/process.hpp"

#include <boost/json/parse.hpp>

namespace adit::benchmark {
namespace {

constexpr std::uint64_t epoch_blocks = 30'000;
constexpr std::uint64_t kawpow_block = 4'700'001;

void bench(const Plan& plan, Table& table, const std::string& backend, const std::string& algorithm,
           std::uint64_t block, const std::vector<std::string>& options = {}) {
    test::Command command{
        .arguments = {"bench", "--json", "--backend", backend, "--algo", algorithm, "--block",
                      std::to_string(block), "--seconds", std::to_string(plan.seconds)},
        .environment = {{"XDG_CACHE_HOME", plan.cache_folder}}};
    std::string subject = algorithm + " " + std::to_string(block) + " " + backend;
    for (const std::string& option : options) {
        command.arguments.insert(command.arguments.end(), {"--device-option", option});
        subject += " " + option;
    }
    table.attempt(subject, [&] {
        const test::Outcome outcome = test::run(command, std::chrono::hours(1));
        require(outcome.exit_code == 0, outcome.err);
        const boost::json::value device = boost::json::parse(outcome.out).at("devices").at(0);
        const auto add = [&](const char* measure, const char* field, const char* unit, double scale) {
            if (const boost::json::value& figure = device.at(field); !figure.is_null()) {
                table.add(measure, subject, unit, {figure.to_number<double>() * scale});
            }
        };
        add("hashrate", "hashrate", "MH/s", 1e-6);
        add("verified hashrate", "verified_hashrate", "MH/s", 1e-6);
        add("share of the ceiling", "ceiling_share", "%", 100);
        add("energy", "joules_per_hash", "microjoules a hash", 1e6);
        add("dataset build", "dataset_seconds", "s", 1);
    });
}

}  // namespace

void measure_gpus(const Plan& plan, Table& table) {
    for (const std::string& backend : plan.backends) {
        bench(plan, table, backend, "ethash", ethash_block);
        bench(plan, table, backend, "kawpow", kawpow_block);
    }
}

// Each height is one that the table knows, so that two runs measure the same DAG and program.
void measure_algorithms(const Plan& plan, Table& table) {
    for (const algorithms::Row& row : algorithms::table()) {
        for (const std::string& backend : plan.backends) {
            if (!row.chains.empty()) {
                bench(plan, table, backend, std::string(row.name), row.chains.front().known_block);
            }
        }
    }
}

void measure_epochs(const Plan& plan, Table& table) {
    for (const std::uint64_t epoch : {0, 200, 860, 1200}) {
        bench(plan, table, plan.backends.front(), "ethash", epoch * epoch_blocks + 1);
    }
}

void measure_splits(const Plan& plan, Table& table) {
    for (const std::string& backend : plan.backends) {
        for (const std::string chunks : {"1", "2", "4"}) {
            bench(plan, table, backend, "ethash", 897 * epoch_blocks + 1, {"dataset_chunks=" + chunks});
        }
    }
}

// An NVIDIA card runs an older generation's PTX within that generation's limits.
void measure_generations(const Plan& plan, Table& table) {
    for (const std::string architecture : {"compute_61", "compute_75", "compute_86"}) {
        bench(plan, table, "cuda", "kawpow", kawpow_block, {"architecture=" + architecture});
    }
}

void measure_partial_datasets(const Plan& plan, Table& table) {
    for (const std::string& backend : plan.backends) {
        for (const auto& [name, block] :
             {std::pair("ethash", ethash_block), std::pair("kawpow", kawpow_block)}) {
            const auto epoch =
                algorithms::epoch_of_block(algorithms::Algorithm(name).epochs(), block).value();
            const std::string limit =
                "memory_limit_mib=" + std::to_string(algorithms::dataset_bytes(epoch) * 99 / 100 >> 20);
            for (const std::string way : {"skip", "host"}) {
                bench(plan, table, backend, name, block, {limit, "missing_pages=" + way});
            }
        }
    }
}

// At the first epoch, since one thread builds the dataset too.
void measure_cpu(const Plan& plan, Table& table) {
    for (const std::string simd : {"auto", "avx2", "portable"}) {
        bench(plan, table, "cpu", "ethash", 1, {"threads=1", "simd=" + simd});
    }
    bench(plan, table, "cpu", "kawpow", 1, {"threads=1"});
}

}  // namespace adit::benchmark
