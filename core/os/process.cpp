#include "os/process.hpp"

#include "os/child_output.hpp"
#include "os/descriptor.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <thread>

namespace adit::os {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& texts, char** more = nullptr) {
    std::vector<char*> pointers;
    pointers.reserve(texts.size());
    for (std::string& text : texts) {
        pointers.push_back(text.data());
    }
    for (; more != nullptr && *more != nullptr; ++more) {
        pointers.push_back(*more);
    }
    pointers.push_back(nullptr);
    return pointers;
}

[[noreturn]] void live_as_child(const std::function<void()>& action) noexcept {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    action();
    // Drivers' exit handlers can take seconds, or hang after a fault.
    std::fflush(nullptr);
    _exit(0);
}

std::optional<int> wait_for(pid_t child, std::chrono::seconds limit) {
    const auto deadline = std::chrono::steady_clock::now() + limit;
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (std::chrono::steady_clock::now() > deadline) {
            return std::nullopt;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    return status;
}

}  // namespace

pid_t spawn(Program program) {
    constexpr int channel = channel_descriptor;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    // What a driver prints must not end up among a command's results.
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
        posix_spawn_file_actions_adddup2(&files, child_output_descriptor(), stream);
    }
    if (program.channel) {
        posix_spawn_file_actions_adddup2(&files, *program.channel, channel);
    }
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&files, program.channel ? channel + 1 : channel);

    // Outside the terminal's process group, it leaves Ctrl-C to the supervisor.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    sigset_t signals;
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);

    pid_t pid = 0;
    const int failure =
        posix_spawnp(&pid, program.file.c_str(), &files, &attributes, pointers_to(program.arguments).data(),
                     pointers_to(program.variables, environ).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (failure != 0) {
        throw std::system_error(failure, std::generic_category(), "start " + program.file);
    }
    return pid;
}

std::optional<int> run_forked(const std::function<void()>& action, std::chrono::seconds limit) {
    std::fflush(nullptr);
    const pid_t child = checked(fork(), "start a child process");
    if (child == 0) {
        live_as_child(action);
    }
    const std::optional<int> status = wait_for(child, limit);
    if (!status) {
        kill(child, SIGKILL);
        // One that is stuck in a driver may never end.
        wait_for(child, std::chrono::seconds(2));
    }
    return status;
}

std::string ending_text(int wait_status) {
    if (!WIFSIGNALED(wait_status)) {
        return fmt::format("exited with code {}", WEXITSTATUS(wait_status));
    }
    const int signal = WTERMSIG(wait_status);
    return fmt::format("{} ({})", signal == SIGKILL || signal == SIGTERM ? "was stopped" : "crashed",
                       strsignal(signal));
}

}  // namespace adit::os
