#include "app/commands.hpp"
#include "app/hardware.hpp"
#include "app/settings.hpp"
#include "base/log.hpp"
#include "rig_file/rig_file.hpp"

namespace adit::app {

int config_check(const Flags& flags) {
    const rig_file::Settings settings = load_settings_with_pools(flags);
    log::set_level(settings.log_level);
    find_plugins(settings, {.devices = false});
    if (!settings.algorithm) {
        log::warning("{} names no algorithm for the rig, so `adit mine` may need --algo", flags.rig_file);
    }
    if (settings.pools.empty()) {
        log::warning("{} names no pool for the rig, so `adit mine` may need -P", flags.rig_file);
    }
    fmt::print("{}", rig_file::describe(settings));
    return exit_success;
}

}  // namespace adit::app
