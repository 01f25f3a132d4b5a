#include "devices/healing_command.hpp"

#include "base/log.hpp"
#include "base/text.hpp"
#include "os/process.hpp"

#include <sys/wait.h>

namespace adit::devices {

void HealingCommand::run(const std::vector<std::string>& command, std::string_view event, const Card& card,
                         const std::string& reason) {
    constexpr std::size_t max_running = 64;
    if (command.empty()) {
        return;
    }
    if (running_.size() == max_running) {
        log::error("the healing command is not run again, since {} runs of it have not ended", max_running);
        return;
    }
    try {
        running_.push_back(
            os::spawn({command.front(),
                       command,
                       {fmt::format("ADIT_EVENT={}", event), "ADIT_DEVICE=" + card.label,
                        "ADIT_DEVICE_NAME=" + card.device.name, "ADIT_DEVICE_PCI=" + card.device.pci,
                        "ADIT_REASON=" + printable(reason)}}));
    } catch (const std::system_error& failure) {
        log::error("the healing command did not start: {}", failure.code().message());
    }
    reap();
}

void HealingCommand::reap() {
    std::erase_if(running_, [](pid_t process) {
        int status = 0;
        const bool ended = waitpid(process, &status, WNOHANG) != 0;
        if (status != 0) {
            log::error("the healing command {}", os::ending_text(status));
        }
        return ended;
    });
    if (!running_.empty()) {
        timer_.start(std::chrono::milliseconds(250), [this] { reap(); });
    }
}

}  // namespace adit::devices
