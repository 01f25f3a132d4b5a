#include "app/commands.hpp"
#include "app/hardware.hpp"
#include "app/settings.hpp"
#include "base/log.hpp"
#include "rig_file/rig_file.hpp"

namespace adit::app {

int config_check(const Flags& flags) {
    const rig_file::Settings rig = read_settings(flags);
    set_log_level(rig);
    find_plugins(rig, {.devices = false});
    if (!rig.algorithm) {
        log::warning("{} names no algorithm for the rig, so `adit mine` may need --algo", flags.rig_file);
    }
    if (rig.pools.empty()) {
        log::warning("{} names no pool for the rig, so `adit mine` may need -P", flags.rig_file);
    }
    fmt::print("{}", rig_file::describe(rig));
    return exit_success;
}

}  // namespace adit::app
