#include "benchmarks/groups.hpp"
#include "support/process.hpp"

#include <CLI/CLI.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include <csignal>
#include <fstream>

namespace {

using namespace adit;
using namespace adit::benchmark;

struct Group {
    std::string name;
    void (*measure)(const Plan&, Table&);
    bool needs_gpu = false;
};

std::vector<std::string> backends_of_first_gpu() {
    const boost::json::value listing = boost::json::parse(test::run({{"devices", "--json"}}).out);
    std::vector<std::string> backends;
    for (const boost::json::value& device : listing.at("devices").as_array()) {
        if (device.at("mines").as_bool()) {
            backends.emplace_back(device.at("backend").as_string());
            for (const boost::json::value& fallback : device.at("fallbacks").as_array()) {
                backends.emplace_back(fallback.as_string());
            }
            break;
        }
    }
    return backends;
}

int measure(int argc, char** argv) {
    const std::vector<Group> groups{{"gpu", measure_gpus, true},
                                    {"algorithms", measure_algorithms, true},
                                    {"pool", measure_at_pool, true},
                                    {"epochs", measure_epochs, true},
                                    {"split", measure_splits, true},
                                    {"generations", measure_generations, true},
                                    {"partial", measure_partial_datasets, true},
                                    {"reference", measure_reference},
                                    {"cpu", measure_cpu},
                                    {"scale", measure_scale},
                                    {"commands", measure_commands}};
    std::vector<std::string> chosen;
    std::ranges::transform(groups, std::back_inserter(chosen), &Group::name);
    std::vector<std::pair<std::string, std::string>> peers;
    std::string json_path;
    const test::ScratchFolder cache;
    Plan plan{.cache_folder = cache.path()};

    CLI::App app("Measures Adit, and any other miner as a pool sees it.");
    app.add_option("groups", chosen, "The groups of rows; by default all")->check(CLI::IsMember(chosen));
    app.add_option("--peer", peers, "A name, and a shell command that mines Ethash for $POOL")
        ->allow_extra_args(false);
    app.add_option("--backend", plan.backends, "By default all that see the first GPU")
        ->allow_extra_args(false);
    app.add_option("--seconds", plan.seconds, "Of each rate")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    app.add_option("--repeats", plan.repeats, "Of each time")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    app.add_option("--hashes-per-share", plan.hashes_per_share, "At the pool; aim at 90 shares a second")
        ->check(CLI::Range(256.0, 1e12))
        ->capture_default_str();
    app.add_option("--cache", plan.cache_folder, "Keeps light caches and tuning from run to run")
        ->check(CLI::ExistingDirectory);
    app.add_option("--json", json_path, "Also writes the rows to this file");
    CLI11_PARSE(app, argc, argv);

    plan.cache_folder = std::filesystem::absolute(plan.cache_folder);
    if (plan.backends.empty()) {
        plan.backends = backends_of_first_gpu();
    }
    if (!plan.backends.empty()) {
        plan.miners.push_back(
            {"adit", R"("$ADIT" mine --algo ethash -P "$POOL" --api-bind "$API_PORT" --backend )" +
                         plan.backends.front()});
    }
    for (const auto& [name, command] : peers) {
        plan.miners.push_back({name, command});
    }

    Table table;
    for (const std::string& name : chosen) {
        const Group& group = *std::ranges::find(groups, name, &Group::name);
        if (group.needs_gpu && plan.backends.empty()) {
            std::cout << name << ": skipped, since there is no GPU\n";
        } else {
            table.attempt(name, [&] { group.measure(plan, table); });
        }
    }
    if (!json_path.empty()) {
        std::ofstream file(json_path);
        file << serialize(boost::json::value{{"rows", table.rows()}}) << '\n';
        require(file.flush().good(), "cannot write " + json_path);
    }
    return table.has_failures() ? 1 : 0;
}

}  // namespace

int main(int argc, char** argv) {
    std::signal(SIGPIPE, SIG_IGN);
    try {
        return measure(argc, argv);
    } catch (const std::exception& failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
}
