#include "os/keyboard.hpp"

#include "os/standard_streams.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <optional>

namespace adit::os {
namespace {

/// The terminal's settings before Adit changed them. It is empty while they are unchanged.
using SavedMode = std::optional<termios>;

/// It is opened anew, because making standard input non-blocking would affect the shell too.
int terminal = -1;
int pipe_to_restorer = -1;
SavedMode saved_mode;

termios for_single_keys(termios mode) {
    mode.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
    mode.c_cc[VMIN] = 1;
    mode.c_cc[VTIME] = 0;
    return mode;
}

/// Returns false if a shell has set its own mode since, as after Ctrl-Z.
bool is_in_force(const SavedMode& saved) {
    termios mode{};
    return saved && tcgetattr(terminal, &mode) == 0 && mode.c_lflag == for_single_keys(*saved).c_lflag &&
           mode.c_iflag == saved->c_iflag;
}

void restore(const SavedMode& saved) {
    if (is_in_force(saved)) {
        tcsetattr(terminal, TCSANOW, &*saved);
    }
}

/// Returns false if the restorer has gone. Only a kill can then leave the terminal changed.
bool save(const SavedMode& mode) {
    saved_mode = mode;
    return write(pipe_to_restorer, &saved_mode, sizeof saved_mode) > 0;
}

/// The pipe ends when the miner does, however that happens.
[[noreturn]] void run_restorer(int pipe_from_miner) {
    for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGTSTP, SIGTTOU}) {
        std::signal(signal, SIG_IGN);
    }
    close(STDOUT_FILENO);
    SavedMode saved;
    while (read(pipe_from_miner, &saved, sizeof saved) > 0) {
    }
    restore(saved);
    // The miner has left the cursor above its table. This erases the table, and ends any colour.
    constexpr std::string_view tidy_up = "\033[m\033[?7h\033[J";
    _exit(saved && write(terminal, tidy_up.data(), tidy_up.size()) < 0 ? 1 : 0);
}

}  // namespace

void prepare_keyboard() {
    std::array<int, 2> pipe_ends{};
    if (!terminal_size() || isatty(STDIN_FILENO) == 0 || pipe2(pipe_ends.data(), O_CLOEXEC) != 0) {
        return;
    }
    terminal = open("/dev/tty", O_RDWR | O_NONBLOCK | O_CLOEXEC);
    pipe_to_restorer = pipe_ends[1];
    fcntl(pipe_to_restorer, F_SETFL, O_NONBLOCK);
    // The restorer is a grandchild, so that the miner's only children are its workers.
    if (const pid_t child = terminal >= 0 ? fork() : -1; child == 0) {
        close(pipe_to_restorer);
        if (fork() == 0) {
            run_restorer(pipe_ends[0]);
        }
        _exit(0);
    } else if (child > 0) {
        waitpid(child, nullptr, 0);
    }
    close(pipe_ends[0]);
}

bool has_keyboard() {
    return terminal >= 0 && tcgetpgrp(terminal) == getpgrp();
}

std::string read_keys() {
    if (!has_keyboard()) {
        return "";
    }
    if (termios mode{}; !is_in_force(saved_mode) && tcgetattr(terminal, &mode) == 0) {
        save(mode);
        mode = for_single_keys(mode);
        tcsetattr(terminal, TCSANOW, &mode);
        // What was typed before this was meant for the shell.
        tcflush(terminal, TCIFLUSH);
    }
    std::array<char, 4096> keys{};
    const ssize_t count = read(terminal, keys.data(), keys.size());
    return {keys.data(), count > 0 ? static_cast<std::size_t>(count) : 0};
}

void release_keyboard() {
    if (saved_mode) {
        restore(saved_mode);
        save(std::nullopt);
    }
}

}  // namespace adit::os
