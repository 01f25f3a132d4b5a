#include "supervisor/worker_process.hpp"

#include "console/log.hpp"
#include "worker/worker_main.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <algorithm>
#include <csignal>
#include <cstring>
#include <thread>

namespace adit::supervisor {

using namespace std::chrono_literals;
using worker::Channel;
using worker::Clock;

WorkerProcess::WorkerProcess(std::pair<Channel, Channel> ends) : channel_(std::move(ends.first)) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends.second.descriptor(), Channel::worker_descriptor);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    // What a driver prints must not end up among a command's results.
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, Channel::worker_descriptor + 1);

    // Outside the terminal's process group, it leaves Ctrl-C to the supervisor.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    // /proc/self/exe is this very build, even after an upgrade has replaced its file.
    const char* const arguments[] = {"adit", worker::worker_argument, nullptr};
    const int failure =
        posix_spawn(&pid_, "/proc/self/exe", &files, &attributes, const_cast<char**>(arguments), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (failure != 0) {
        throw std::system_error(failure, std::generic_category(), "start a worker");
    }
}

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
    if (!wait_status_) {
        return "hangs and cannot be killed";
    }
    if (!WIFSIGNALED(*wait_status_)) {
        return fmt::format("exited with code {}", WEXITSTATUS(*wait_status_));
    }
    const int signal = WTERMSIG(*wait_status_);
    return fmt::format("{} ({})", signal == SIGKILL || signal == SIGTERM ? "was stopped" : "crashed",
                       strsignal(signal));
}

void log_for(std::string_view source, const worker::Log& line) {
    const auto level = std::clamp<std::int32_t>(line.level, ADIT_LOG_DEBUG, ADIT_LOG_ERROR);
    console::log_text(static_cast<console::Level>(level), fmt::format("{}: {}", source, line.text));
}

}  // namespace adit::supervisor
