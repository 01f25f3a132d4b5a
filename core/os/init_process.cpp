#include "os/init_process.hpp"

#include "os/descriptor.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace adit::os {
namespace {

[[noreturn]] void serve_as_init(pid_t child, const sigset_t& signals) {
    constexpr int killed_by_signal = 128;  // as a shell reports it
    for (;;) {
        if (const int signal = sigwaitinfo(&signals, nullptr); signal > 0 && signal != SIGCHLD) {
            kill(child, signal);
        }
        int status = 0;
        for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
            if (ended == child) {
                _exit(WIFSIGNALED(status) ? killed_by_signal + WTERMSIG(status) : WEXITSTATUS(status));
            }
        }
    }
}

}  // namespace

void serve_as_init_if_pid_1() {
    if (getpid() != 1) {
        return;
    }
    sigset_t all;
    sigset_t blocked_before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &blocked_before);
    if (const pid_t child = checked(fork(), "start a child process"); child != 0) {
        serve_as_init(child, all);
    }
    sigprocmask(SIG_SETMASK, &blocked_before, nullptr);
}

}  // namespace adit::os
