#include "app/commands.hpp"
#include "app/settings.hpp"

namespace adit::app {

int notify_test(const Flags& flags) {
    if (load_settings(flags).notify.empty()) {
        throw rig_file::Error("there is nothing to try: give -c a rig file that has `notify:`");
    }
    throw std::runtime_error("this build cannot send notifications yet");
}

}  // namespace adit::app
