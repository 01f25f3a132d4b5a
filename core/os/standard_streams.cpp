#include "os/standard_streams.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

namespace adit::os {

bool write_all(Stream stream, std::string_view bytes) {
    pollfd output{.fd = stream == Stream::out ? STDOUT_FILENO : STDERR_FILENO, .events = POLLOUT};
    while (!bytes.empty()) {
        if (const ssize_t written = write(output.fd, bytes.data(), bytes.size()); written > 0) {
            bytes.remove_prefix(static_cast<std::size_t>(written));
        } else if (written < 0 && (errno == EAGAIN || errno == EINTR)) {
            // Another program that shares the stream may have made it non-blocking.
            poll(&output, 1, -1);
        } else {
            return false;
        }
    }
    return true;
}

std::optional<TerminalSize> terminal_size() {
    static const bool is_terminal = [] {
        const char* kind = std::getenv("TERM");
        return isatty(STDERR_FILENO) != 0 && kind != nullptr && std::string_view(kind) != "dumb";
    }();
    if (!is_terminal) {
        return std::nullopt;
    }
    winsize window{};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0 || window.ws_row == 0) {
        return TerminalSize{80, 24};  // A serial console does not know its size.
    }
    return TerminalSize{window.ws_col, window.ws_row};
}

void prepare_standard_streams() {
    // The number of a closed stream would go to the next socket or file, which would then get the log.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", O_RDWR);
        }
    }
    std::signal(SIGTTOU, SIG_IGN);
}

}  // namespace adit::os
