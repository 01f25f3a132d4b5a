#include "supervisor/alarm_command.hpp"

#include "console/log.hpp"
#include "console/text.hpp"
#include "supervisor/spawn.hpp"

#include <sys/wait.h>

namespace adit::supervisor {

void AlarmCommand::run(const std::vector<std::string>& command, std::string_view event, const Card& card,
                       const std::string& reason) {
    constexpr std::size_t max_running = 64;
    if (command.empty()) {
        return;
    }
    if (running_.size() == max_running) {
        console::error("the healing command is not run again, since {} runs of it have not ended",
                       max_running);
        return;
    }
    try {
        running_.push_back(
            spawn({command.front(),
                   command,
                   {fmt::format("ADIT_EVENT={}", event), "ADIT_DEVICE=" + card.label,
                    "ADIT_DEVICE_NAME=" + card.device.name, "ADIT_DEVICE_PCI=" + card.device.pci,
                    "ADIT_REASON=" + console::printable(reason)}}));
    } catch (const std::system_error& failure) {
        console::error("the healing command did not start: {}", failure.code().message());
    }
    reap();
}

void AlarmCommand::reap() {
    std::erase_if(running_, [](pid_t process) {
        int status = 0;
        const bool ended = waitpid(process, &status, WNOHANG) != 0;
        if (status != 0) {
            console::error("the healing command {}", ending_text(status));
        }
        return ended;
    });
    if (!running_.empty()) {
        timer_.start(std::chrono::milliseconds(250), [this] { reap(); });
    }
}

}  // namespace adit::supervisor
