#include "devices/worker_process.hpp"

#include "os/paths.hpp"
#include "worker/worker_main.hpp"

namespace adit::devices {

WorkerProcess::WorkerProcess(std::pair<worker::Channel, worker::Channel> ends)
    : ChildProcess(os::Program{.file = os::running_program(),
                               .arguments = {"adit", worker::worker_argument},
                               .socket = &ends.second}),
      channel_(std::move(ends.first)) {}

void WorkerProcess::ask_to_end() noexcept {
    if (!kill_at_) {
        kill_at_ = Time::clock::now() + time_to_end;
        channel_.stop_sending();
    }
}

void WorkerProcess::wait_for_end() noexcept {
    ask_to_end();
    if (!wait_until(*kill_at_)) {
        kill();
        wait_until(*kill_at_ + std::chrono::milliseconds(500));
    }
}

}  // namespace adit::devices
