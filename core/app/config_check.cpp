#include "app/commands.hpp"
#include "app/hardware.hpp"
#include "app/settings.hpp"
#include "base/log.hpp"
#include "rig_file/rig_file.hpp"

#include <algorithm>

namespace adit::app {
namespace {

void check_schemes(const rig_file::Settings& settings) {
    rig_file::check_schemes(settings.algorithm, settings.pools);
    // Where rules name algorithms, only the cards can tell which goes with the pools of another rule.
    const bool has_one_algorithm =
        std::ranges::none_of(settings.devices, [](const auto& rule) { return rule.algorithm.has_value(); });
    for (const rig_file::DeviceRule& rule : settings.devices) {
        rig_file::check_schemes(has_one_algorithm ? settings.algorithm : rule.algorithm, rule.pools);
    }
}

}  // namespace

int config_check(const Flags& flags) {
    if (flags.rig_file.empty() && flags.pools.empty()) {
        throw rig_file::Error("name the rig file, as in `adit config check rig.yaml`");
    }
    const std::string source = flags.rig_file.empty() ? "the command line" : flags.rig_file;
    const rig_file::Settings settings = load_settings_with_pools(flags);
    log::set_level(settings.log_level);
    check_schemes(settings);
    find_plugins(settings, {.devices = false});
    if (const auto mistake = healing_mistake(settings)) {
        throw rig_file::Error(fmt::format("{}: {}", source, *mistake));
    }
    if (!settings.algorithm) {
        log::warning("{} names no algorithm for the rig, so `adit mine` may need -a", source);
    }
    if (settings.pools.empty()) {
        log::warning("{} names no pool for the rig, so `adit mine` may need -o", source);
    }
    fmt::print("{}", rig_file::describe(settings));
    return exit_success;
}

}  // namespace adit::app
