#include "app/commands.hpp"
#include "app/running_rig.hpp"

#include <unistd.h>

#include <csignal>

namespace adit::app {

int mine(const Flags& flags) {
    // Until mining starts there is nothing to wind down or to reload.
    for (const int signal : {SIGINT, SIGTERM}) {
        std::signal(signal, [](int /*signal*/) { _exit(exit_success); });
    }
    std::signal(SIGHUP, SIG_IGN);
    if (!RunningRig(flags).run()) {
        throw std::runtime_error("the plugins refuse every device");
    }
    return exit_success;
}

}  // namespace adit::app
