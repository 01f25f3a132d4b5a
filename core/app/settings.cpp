#include "app/settings.hpp"

#include "app/control_flags.hpp"
#include "base/format.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "devices/plugin_files.hpp"
#include "os/paths.hpp"
#include "rig_file/rig_file.hpp"

#include <algorithm>

namespace adit::app {
namespace {

algorithms::Algorithm algorithm_of(const std::string& name) {
    if (const auto algorithm = algorithms::Algorithm::find(name)) {
        return *algorithm;
    }
    throw rig_file::Error(
        fmt::format("--algo: unknown algorithm \"{}\"; use one of {}", name, algorithms::algorithm_names()));
}

std::vector<pools::PoolSettings> pools_of(const std::vector<std::string>& urls) {
    std::vector<pools::PoolSettings> pools;
    for (const std::string& url : urls) {
        try {
            const pools::PoolUrl parsed = pools::parse_pool_url(url);
            if (const auto mistake = rig_file::login_mistake(parsed)) {
                throw pools::UrlError(*mistake);
            }
            pools.push_back({.url = parsed});
        } catch (const pools::UrlError& mistake) {
            throw rig_file::Error(fmt::format("-P, pool {}: {}", pools.size() + 1, mistake.what()));
        }
    }
    return pools;
}

std::chrono::milliseconds time_limit_of(const std::string& text) {
    try {
        return equals_ignoring_case(text, "never") ? std::chrono::milliseconds(0)
                                                   : rig_file::parse_duration(text);
    } catch (const rig_file::Error& mistake) {
        throw rig_file::Error(fmt::format("--exit-if-unpaid: {}", mistake.what()));
    }
}

/// Turns the flags about devices into a last rule, which matches them all.
rig_file::DeviceRule rule_of(const Flags& flags) {
    rig_file::DeviceRule rule{.origin = "the command line"};
    if (!flags.backend.empty()) {
        rule.backend = {"backend", flags.backend, "--backend"};
    }
    for (const std::string& option : flags.device_options) {
        const std::size_t equals = option.find('=');
        if (equals == std::string::npos) {
            throw rig_file::Error(fmt::format("--device-option: \"{}\" is not KEY=VALUE", option));
        }
        rule.options.push_back({option.substr(0, equals), option.substr(equals + 1), "--device-option"});
    }
    return rule;
}

rig_file::Settings read_file_and_flags(const Flags& flags, rig_file::PoolsInUse in_use) {
    rig_file::Settings settings =
        flags.rig_file.empty() ? rig_file::Settings{} : rig_file::load_rig_file(flags.rig_file, in_use);
    if (!flags.algorithm.empty()) {
        settings.algorithm = algorithm_of(flags.algorithm);
    }
    if (!flags.pool_urls.empty()) {
        settings.pools = pools_of(flags.pool_urls);
    }
    if (!flags.backend.empty() || !flags.device_options.empty()) {
        settings.devices.push_back(rule_of(flags));
    }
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
    rig_file::Settings settings = read_file_and_flags(flags, flags.pool_urls.empty() ? all : of_device_rules);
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

std::uint64_t block_of(const Flags& flags) {
    if (const auto block = parse_number<std::uint64_t>(flags.block)) {
        return *block;
    }
    throw rig_file::Error(fmt::format("--block: \"{}\" is not a block height in plain digits", flags.block));
}

algorithms::Epoch epoch_of(algorithms::Algorithm algorithm, std::uint64_t block) {
    if (const auto epoch = algorithms::epoch_of_block(algorithm.epochs(), block)) {
        return *epoch;
    }
    throw rig_file::Error(
        fmt::format("--block: {} is past epoch {}, the last that Adit takes", block, algorithms::max_epoch));
}

}  // namespace adit::app
