// The protocol is that of sd_notify(3), which is stable and needs no library.
#include "os/service_manager.hpp"

#include "base/log.hpp"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <string>

namespace adit::os {
namespace {

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

}  // namespace

void notify_service_manager(std::string_view state) {
    sockaddr_un address{.sun_family = AF_UNIX};
    const std::size_t length = variable("NOTIFY_SOCKET").copy(address.sun_path, sizeof address.sun_path);
    if (length == 0) {
        return;
    }
    if (address.sun_path[0] == '@') {
        address.sun_path[0] = '\0';  // The name is in the abstract namespace.
    }
    const int sender = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (sendto(sender, state.data(), state.size(), MSG_NOSIGNAL, reinterpret_cast<const sockaddr*>(&address),
               static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + length)) < 0) {
        log::warning("cannot send {} to the service manager: {}", state, std::strerror(errno));
    }
    if (sender >= 0) {
        close(sender);
    }
}

std::optional<std::chrono::microseconds> watchdog_timeout() {
    const std::chrono::microseconds timeout(std::strtoll(variable("WATCHDOG_USEC").c_str(), nullptr, 10));
    const std::string watched = variable("WATCHDOG_PID");
    const bool is_watched = timeout.count() > 0 && (watched.empty() || watched == std::to_string(getpid()));
    return is_watched ? std::optional(timeout) : std::nullopt;
}

}  // namespace adit::os
