#include "app/settings.hpp"

#include "console/log.hpp"
#include "console/text.hpp"
#include "rig/rig_file.hpp"
#include "stratum/text.hpp"
#include "supervisor/folders.hpp"

namespace adit::app {
namespace {

pow::Algorithm algorithm_of(const std::string& name) {
    if (const auto algorithm = pow::parse_algorithm(name)) {
        return *algorithm;
    }
    throw rig::Error(
        fmt::format("--algo: unknown algorithm \"{}\"; use one of {}", name, pow::algorithm_names()));
}

std::vector<net::PoolSettings> pools_of(const std::vector<std::string>& urls) {
    std::vector<net::PoolSettings> pools;
    for (const std::string& url : urls) {
        try {
            const stratum::PoolUrl parsed = stratum::parse_pool_url(url);
            if (const auto mistake = rig::login_mistake(parsed)) {
                throw stratum::UrlError(*mistake);
            }
            pools.push_back({.url = parsed});
        } catch (const stratum::UrlError& mistake) {
            throw rig::Error(fmt::format("-P, pool {}: {}", pools.size() + 1, mistake.what()));
        }
    }
    return pools;
}

/// The flags about devices, as a last rule that matches them all.
rig::DeviceRule rule_of(const Flags& flags) {
    rig::DeviceRule rule{.origin = "the command line"};
    if (!flags.backend.empty()) {
        rule.backend = {"backend", flags.backend, "--backend"};
    }
    for (const std::string& option : flags.device_options) {
        const std::size_t equals = option.find('=');
        if (equals == std::string::npos) {
            throw rig::Error(fmt::format("--device-option: \"{}\" is not KEY=VALUE", option));
        }
        rule.options.push_back({option.substr(0, equals), option.substr(equals + 1), "--device-option"});
    }
    return rule;
}

rig::Rig read_file_and_flags(const Flags& flags, rig::PoolsInUse in_use) {
    rig::Rig rig = flags.rig_file.empty() ? rig::Rig{} : rig::load_rig_file(flags.rig_file, in_use);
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
            rig.api.bind = rig::parse_bind(flags.api_bind);
        } catch (const rig::Error& mistake) {
            throw rig::Error(fmt::format("--api-bind: {}", mistake.what()));
        }
    }
    rig.log_level = flags.verbose ? rig::LogLevel::debug : rig.log_level;
    return rig;
}

void keep_pool_memory_on_disk(std::vector<net::PoolSettings>& pools) {
    const std::filesystem::path cache = supervisor::cache_folder();
    for (net::PoolSettings& pool : pools) {
        pool.memory_folder = cache.empty() ? cache : cache / "pools";
    }
}

}  // namespace

rig::Rig read_settings(const Flags& flags) {
    using enum rig::PoolsInUse;
    rig::Rig rig = read_file_and_flags(flags, flags.pool_urls.empty() ? all : of_device_rules);
    keep_pool_memory_on_disk(rig.pools);
    for (rig::DeviceRule& rule : rig.devices) {
        keep_pool_memory_on_disk(rule.pools);
    }
    return rig;
}

void set_log_level(const rig::Rig& rig) {
    console::set_log_level(static_cast<console::Level>(rig.log_level));
}

rig::Rig load_settings(const Flags& flags) {
    rig::Rig rig = read_file_and_flags(flags, rig::PoolsInUse::none);
    set_log_level(rig);
    return rig;
}

rig::Rig load_offline_settings(const Flags& flags) {
    rig::Rig rig = load_settings(flags);
    rig.algorithm = rig.algorithm.value_or(pow::Algorithm::ethash);
    rig.pools.clear();
    for (rig::DeviceRule& rule : rig.devices) {
        rule.algorithm.reset();
        rule.pools.clear();
    }
    return rig;
}

std::uint64_t block_of(const Flags& flags) {
    if (const auto block = stratum::parse_number<std::uint64_t>(flags.block)) {
        return *block;
    }
    throw rig::Error(fmt::format("--block: \"{}\" is not a block height in plain digits", flags.block));
}

pow::Epoch epoch_of(pow::Algorithm algorithm, std::uint64_t block) {
    if (const auto epoch = pow::epoch_of_block(algorithm, block)) {
        return *epoch;
    }
    throw rig::Error(
        fmt::format("--block: {} is past epoch {}, the last that Adit takes", block, pow::max_epoch));
}

std::shared_ptr<const supervisor::EpochData> epoch_data_for(const rig::Rig& rig, std::uint64_t block) {
    const auto folder = supervisor::user_light_caches(rig.light_cache_limit_bytes);
    auto data = supervisor::make_epoch_data({*rig.algorithm, epoch_of(*rig.algorithm, block), block}, folder);
    data->keep_in(folder, {});
    return data;
}

}  // namespace adit::app
