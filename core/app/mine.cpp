#include "app/commands.hpp"
#include "app/running_rig.hpp"
#include "base/log.hpp"
#include "console/log.hpp"
#include "os/hang_up.hpp"

#include <csignal>
#include <cstdlib>

namespace adit::app {

int mine(const Flags& flags) {
    // Until mining starts there is nothing to wind down or to reload.
    for (const int signal : {SIGINT, SIGTERM}) {
        std::signal(signal, [](int /*signal*/) { std::_Exit(exit_success); });
    }
    console::stop_waiting_for_output();
    os::stop_at_hang_up();
    const bool survived = RunningRig(flags).run();
    // The event loop has restored the default actions, by which a second signal would cut off the totals.
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        std::signal(signal, SIG_IGN);
    }
    if (!survived) {
        throw std::runtime_error("the plugins refuse every device");
    }
    return exit_success;
}

}  // namespace adit::app
