// The protocol is that of sd_notify(3), which is stable and needs no library.
#include "monitor/service_notifier.hpp"

#include "base/log.hpp"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <cstring>

namespace adit::monitor {
namespace {

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

}  // namespace

ServiceNotifier::ServiceNotifier(net::EventLoop& loop)
    : socket_name_(variable("NOTIFY_SOCKET")), timer_(loop) {
    if (socket_name_.empty()) {
        return;
    }
    if (socket_name_.front() == '@') {
        socket_name_.front() = '\0';  // the abstract namespace
    }
    notify("READY=1");
    const std::chrono::microseconds limit(std::strtoll(variable("WATCHDOG_USEC").c_str(), nullptr, 10));
    const std::string watched = variable("WATCHDOG_PID");
    if (limit.count() > 0 && (watched.empty() || watched == std::to_string(getpid()))) {
        feed_watchdog(std::min<std::chrono::microseconds>(limit / 3, std::chrono::minutes(1)));
    }
}

ServiceNotifier::~ServiceNotifier() {
    if (!socket_name_.empty()) {
        notify("STOPPING=1");
    }
}

void ServiceNotifier::notify(std::string_view state) const {
    sockaddr_un address{.sun_family = AF_UNIX};
    const std::size_t length = socket_name_.copy(address.sun_path, sizeof address.sun_path);
    const int sender = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (sendto(sender, state.data(), state.size(), MSG_NOSIGNAL, reinterpret_cast<const sockaddr*>(&address),
               static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + length)) < 0) {
        log::warning("cannot send {} to the service manager: {}", state, std::strerror(errno));
    }
    if (sender >= 0) {
        close(sender);
    }
}

void ServiceNotifier::feed_watchdog(std::chrono::microseconds interval) {
    timer_.start(interval, [this, interval] {
        notify("WATCHDOG=1");
        feed_watchdog(interval);
    });
}

}  // namespace adit::monitor
