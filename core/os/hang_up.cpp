#include "os/hang_up.hpp"

#include "base/log.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

namespace adit::os {
namespace {

using Clock = std::chrono::steady_clock;

/// Some terminals send the signal before they close, and a shell passes it on afterwards.
constexpr std::chrono::seconds same_time(2);
constexpr std::chrono::milliseconds check_interval(100);

std::atomic<int> watched_terminal = -1;
std::atomic<Clock::time_point> last_signal = Clock::time_point::min();

bool has_terminal_closed() {
    const int terminal = watched_terminal;
    return terminal >= 0 && tcgetpgrp(terminal) < 0;
}

void watch_terminal() {
    while (!has_terminal_closed()) {
        std::this_thread::sleep_for(check_interval);
    }
    for (const auto closed = Clock::now(); Clock::now() < closed + same_time;) {
        if (last_signal.load() > closed - same_time) {
            log::info("the terminal has closed; to mine on without it, start Adit under nohup");
            kill(getpid(), SIGTERM);
            return;
        }
        std::this_thread::sleep_for(check_interval);
    }
    // The miner was left to run in the background, so every later SIGHUP is a reload.
    watched_terminal = -1;
}

}  // namespace

void stop_at_hang_up() {
    const bool under_nohup =
        std::signal(SIGHUP, [](int /*signal*/) { last_signal = Clock::now(); }) == SIG_IGN;
    watched_terminal = under_nohup ? -1 : open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (watched_terminal >= 0) {
        std::thread(watch_terminal).detach();
    }
}

bool is_hang_up() {
    last_signal = Clock::now();
    return has_terminal_closed();
}

}  // namespace adit::os
