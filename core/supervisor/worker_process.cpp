#include "supervisor/worker_process.hpp"

#include "console/log.hpp"
#include "supervisor/spawn.hpp"
#include "worker/worker_main.hpp"

#include <sys/wait.h>
#include <algorithm>
#include <csignal>
#include <thread>

namespace adit::supervisor {

using namespace std::chrono_literals;
using worker::Channel;
using worker::Clock;

// /proc/self/exe is this very build, even after an upgrade has replaced its file.
WorkerProcess::WorkerProcess(std::pair<Channel, Channel> ends)
    : channel_(std::move(ends.first)),
      pid_(spawn({.file = "/proc/self/exe",
                  .arguments = {"adit", worker::worker_argument},
                  .channel = ends.second.descriptor()})) {}

void WorkerProcess::hang_up() noexcept {
    if (!hung_up_) {
        hung_up_ = Clock::now();
        channel_.hang_up();
    }
}

bool WorkerProcess::reap() noexcept {
    hang_up();
    if (int status = 0; !wait_status_ && waitpid(pid_, &status, WNOHANG) != 0) {
        wait_status_ = status;
    }
    if (!wait_status_ && Clock::now() - *hung_up_ >= 1s) {
        kill(pid_, SIGKILL);
    }
    return wait_status_.has_value();
}

void WorkerProcess::wait_for_end() noexcept {
    while (!reap() && Clock::now() - *hung_up_ < 1500ms) {
        std::this_thread::sleep_for(1ms);
    }
}

std::string WorkerProcess::ending() const {
    return wait_status_ ? ending_text(*wait_status_) : "hangs and cannot be killed";
}

void log_for(std::string_view source, const worker::Log& line) {
    const auto level = std::clamp<std::int32_t>(line.level, ADIT_LOG_DEBUG, ADIT_LOG_ERROR);
    console::log_text(static_cast<console::Level>(level), fmt::format("{}: {}", source, line.text));
}

}  // namespace adit::supervisor
