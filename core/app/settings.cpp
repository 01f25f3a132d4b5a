#include "app/settings.hpp"

#include "base/format.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "devices/folders.hpp"
#include "os/paths.hpp"
#include "rig_file/rig_file.hpp"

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

/// The flags about devices, as a last rule that matches them all.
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
    rig_file::Settings rig =
        flags.rig_file.empty() ? rig_file::Settings{} : rig_file::load_rig_file(flags.rig_file, in_use);
    if (!flags.algorithm.empty()) {
        rig.algorithm = algorithm_of(flags.algorithm);
    }
    if (!flags.pool_urls.empty()) {
        rig.pools = pools_of(flags.pool_urls);
    }
    if (!flags.backend.empty() || !flags.device_options.empty()) {
        rig.devices.push_back(rule_of(flags));
    }
    rig.plugin_dirs.insert(rig.plugin_dirs.begin(), flags.plugin_dirs.begin(), flags.plugin_dirs.end());
    if (!flags.api_bind.empty()) {
        try {
            rig.api.bind = rig_file::parse_bind(flags.api_bind);
        } catch (const rig_file::Error& mistake) {
            throw rig_file::Error(fmt::format("--api-bind: {}", mistake.what()));
        }
    }
    rig.log_level = flags.verbose ? log::Level::debug : rig.log_level;
    return rig;
}

void keep_pool_memory_on_disk(std::vector<pools::PoolSettings>& pools) {
    const std::filesystem::path cache = os::cache_folder();
    for (pools::PoolSettings& pool : pools) {
        pool.memory_folder = cache.empty() ? cache : cache / "pools";
    }
}

}  // namespace

rig_file::Settings read_settings(const Flags& flags) {
    using enum rig_file::PoolsInUse;
    rig_file::Settings rig = read_file_and_flags(flags, flags.pool_urls.empty() ? all : of_device_rules);
    keep_pool_memory_on_disk(rig.pools);
    for (rig_file::DeviceRule& rule : rig.devices) {
        keep_pool_memory_on_disk(rule.pools);
    }
    return rig;
}

void set_log_level(const rig_file::Settings& rig) {
    log::set_level(rig.log_level);
}

rig_file::Settings load_settings(const Flags& flags) {
    rig_file::Settings rig = read_file_and_flags(flags, rig_file::PoolsInUse::none);
    set_log_level(rig);
    return rig;
}

rig_file::Settings load_offline_settings(const Flags& flags) {
    rig_file::Settings rig = load_settings(flags);
    rig.algorithm = rig.algorithm.value_or(algorithms::Algorithm(algorithms::table().front()));
    rig.pools.clear();
    for (rig_file::DeviceRule& rule : rig.devices) {
        rule.algorithm.reset();
        rule.pools.clear();
    }
    return rig;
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

std::shared_ptr<const mining::EpochData> epoch_data_for(const rig_file::Settings& rig, std::uint64_t block) {
    const auto folder = mining::light_cache_store(rig.light_cache_limit_bytes);
    auto data = mining::make_epoch_data({*rig.algorithm, epoch_of(*rig.algorithm, block), block}, folder);
    data->keep_in(folder, {});
    return data;
}

}  // namespace adit::app
