#pragma once

#include "net/event_loop.hpp"

#include <string>
#include <string_view>

namespace adit::monitor {

/// Tells systemd that the service is ready on construction and stopping on destruction. In between it feeds
/// the watchdog from the event loop, so a stuck loop is noticed. Does nothing without $NOTIFY_SOCKET.
class ServiceNotifier {
public:
    explicit ServiceNotifier(net::EventLoop& loop);
    ~ServiceNotifier();

private:
    void notify(std::string_view state) const;
    void feed_watchdog(std::chrono::microseconds interval);

    std::string socket_name_;
    Timer timer_;
};

}  // namespace adit::monitor
