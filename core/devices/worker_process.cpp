#include "devices/worker_process.hpp"

#include "os/process.hpp"
#include "worker/worker_main.hpp"

#include <sys/wait.h>
#include <csignal>
#include <thread>

namespace adit::devices {

using namespace std::chrono_literals;
using worker::Channel;

// /proc/self/exe is this very build, even after an upgrade has replaced its file.
WorkerProcess::WorkerProcess(std::pair<Channel, Channel> ends)
    : channel_(std::move(ends.first)),
      pid_(os::spawn({.file = "/proc/self/exe",
                      .arguments = {"adit", worker::worker_argument},
                      .channel = ends.second.descriptor()})) {}

void WorkerProcess::hang_up() noexcept {
    if (!hung_up_) {
        hung_up_ = worker::Clock::now();
        channel_.hang_up();
    }
}

void WorkerProcess::kill() noexcept {
    if (!wait_status_) {
        ::kill(pid_, SIGKILL);
    }
}

bool WorkerProcess::reap() noexcept {
    hang_up();
    if (int status = 0; !wait_status_ && waitpid(pid_, &status, WNOHANG) != 0) {
        wait_status_ = status;
    }
    if (worker::Clock::now() - *hung_up_ >= 1s) {
        kill();
    }
    return wait_status_.has_value();
}

void WorkerProcess::wait_for_end() noexcept {
    while (!reap() && worker::Clock::now() - *hung_up_ < 1500ms) {
        std::this_thread::sleep_for(1ms);
    }
}

std::string WorkerProcess::ending() const {
    return wait_status_ ? os::ending_text(*wait_status_) : "hangs and cannot be killed";
}

}  // namespace adit::devices
