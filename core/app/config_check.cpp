#include "app/commands.hpp"
#include "app/hardware.hpp"
#include "app/settings.hpp"
#include "base/log.hpp"
#include "rig_file/rig_file.hpp"

namespace adit::app {

int config_check(const Flags& flags) {
    if (flags.rig_file.empty() && flags.pools.empty()) {
        throw rig_file::Error("name the rig file, as in `adit config check rig.yaml`");
    }
    const std::string source = flags.rig_file.empty() ? "the command line" : flags.rig_file;
    const rig_file::Settings settings = load_settings_with_pools(flags);
    log::set_level(settings.log_level);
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
