#include "app/settings.hpp"

#include "app/control_flags.hpp"
#include "app/dag_fit.hpp"
#include "app/device_flags.hpp"
#include "app/pool_flags.hpp"
#include "base/format.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "devices/plugin_files.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "rig_file/rig_file.hpp"

#include <algorithm>

namespace adit::app {
namespace {

std::chrono::milliseconds time_limit_of(const std::string& text) {
    try {
        return equals_ignoring_case(text, "never") ? std::chrono::milliseconds(0)
                                                   : rig_file::parse_duration(text);
    } catch (const rig_file::Error& mistake) {
        throw rig_file::Error(fmt::format("--exit-if-unpaid: {}", mistake.what()));
    }
}

/// Two flags of other miners look like ours and mean something else.
void refuse_false_friends(const Flags& flags) {
    std::error_code absent;
    if (rig_file::find_coin(flags.rig_file) && !std::filesystem::exists(flags.rig_file, absent)) {
        throw rig_file::Error(
            fmt::format("-c names a rig file, unlike lolMiner's: write -a {}", flags.rig_file));
    }
    if (parse_number<std::uint32_t>(flags.log_file)) {
        throw rig_file::Error(
            "-l names a log file, unlike TeamRedMiner's: a rig file has `log: {status_interval: 30s}`");
    }
}

rig_file::Settings read_file_and_flags(const Flags& flags, rig_file::PoolsInUse in_use) {
    refuse_false_friends(flags);
    rig_file::Settings settings =
        flags.rig_file.empty() ? rig_file::Settings{} : rig_file::load_rig_file(flags.rig_file, in_use);
    if (const auto algorithm = algorithm_of(flags)) {
        settings.algorithm = algorithm;
    }
    settings.pools = pools_of(flags.pools, std::move(settings.pools));
    if (!flags.log_file.empty()) {
        settings.log_file = std::filesystem::absolute(flags.log_file);
    }
    std::ranges::move(device_rules_of(flags), std::back_inserter(settings.devices));
    std::ranges::move(control_rules_of(flags), std::back_inserter(settings.devices));
    settings.plugin_dirs.insert(settings.plugin_dirs.begin(), flags.plugin_dirs.begin(),
                                flags.plugin_dirs.end());
    if (!flags.api_bind.empty()) {
        try {
            settings.api.bind = rig_file::parse_bind(flags.api_bind);
        } catch (const rig_file::Error& mistake) {
            throw rig_file::Error(fmt::format("--api-bind: {}", mistake.what()));
        }
    }
    if (!flags.exit_if_unpaid.empty()) {
        settings.exit_if_unpaid = time_limit_of(flags.exit_if_unpaid);
    }
    settings.log_level = flags.verbose ? log::Level::debug : settings.log_level;
    return settings;
}

void keep_pool_memory_on_disk(std::vector<pools::PoolSettings>& pools) {
    const std::filesystem::path cache = os::cache_folder();
    for (pools::PoolSettings& pool : pools) {
        pool.memory_folder = cache.empty() ? cache : cache / "pools";
    }
}

}  // namespace

rig_file::Settings load_settings_with_pools(const Flags& flags) {
    using enum rig_file::PoolsInUse;
    const bool has_new_login =
        has_pool_flag(flags.pools, PoolFlag::Kind::url) || has_pool_flag(flags.pools, PoolFlag::Kind::user);
    rig_file::Settings settings = read_file_and_flags(flags, has_new_login ? of_device_rules : all);
    keep_pool_memory_on_disk(settings.pools);
    for (rig_file::DeviceRule& rule : settings.devices) {
        keep_pool_memory_on_disk(rule.pools);
    }
    return settings;
}

rig_file::Settings load_settings(const Flags& flags) {
    rig_file::Settings settings = read_file_and_flags(flags, rig_file::PoolsInUse::none);
    log::set_level(settings.log_level);
    return settings;
}

rig_file::Settings load_offline_settings(const Flags& flags) {
    rig_file::Settings settings = load_settings(flags);
    settings.algorithm = settings.algorithm.value_or(algorithms::Algorithm(algorithms::table().front()));
    settings.pools.clear();
    settings.schedule.clear();
    for (rig_file::DeviceRule& rule : settings.devices) {
        rule.algorithm.reset();
        rule.pools.clear();
    }
    return settings;
}

std::optional<std::string> healing_mistake(const rig_file::Settings& settings) {
    const std::vector<std::string>& command = settings.healing.command;
    if (command.empty() || os::can_run(command.front())) {
        return std::nullopt;
    }
    return fmt::format("healing.command: {} is not a program that can be run here", command.front());
}

std::optional<algorithms::Algorithm> algorithm_of(const Flags& flags) {
    if (flags.algorithm.empty() && flags.coin.empty()) {
        return std::nullopt;
    }
    const bool by_coin = flags.algorithm.empty() || flags.coin.find('+') != std::string::npos;
    const std::string& name = by_coin ? flags.coin : flags.algorithm;
    const auto algorithm = rig_file::find_algorithm(name);
    if (!algorithm) {
        throw rig_file::Error((by_coin ? "--coin: " : "--algo: ") + rig_file::algorithm_mistake(name));
    }
    // Many more coins use these algorithms than the table lists, so one that it lacks is no mistake.
    if (const auto coin = rig_file::find_coin(flags.coin); coin && coin->algorithm != *algorithm) {
        throw rig_file::Error(fmt::format("--coin: {} is mined with {}, and -a names {}", coin->chain->coin,
                                          coin->algorithm.name(), algorithm->name()));
    }
    return algorithm;
}

std::optional<rig_file::Coin> coin_of(const Flags& flags) {
    const auto coin = rig_file::find_coin(flags.coin);
    return coin ? coin : rig_file::find_coin(flags.algorithm);
}

std::uint64_t block_of(const Flags& flags) {
    if (flags.block.empty()) {
        const auto coin = coin_of(flags);
        return coin ? block_today(*coin->chain) : 0;
    }
    if (const auto block = parse_number<std::uint64_t>(flags.block)) {
        return *block;
    }
    throw rig_file::Error(fmt::format("--block: \"{}\" is not a block height in plain digits", flags.block));
}

algorithms::Epoch epoch_of(algorithms::Algorithm algorithm, std::uint64_t block) {
    if (const auto epoch = algorithms::epoch_of_block(algorithm.epochs(), block)) {
        return *epoch;
    }
    if (algorithm.epochs().lasts_one_block) {
        throw rig_file::Error(
            fmt::format("--block: {} is past {}, the last that Adit takes", block, INT32_MAX));
    }
    throw rig_file::Error(
        fmt::format("--block: {} is past epoch {}, the last that Adit takes", block, algorithms::max_epoch));
}

}  // namespace adit::app
