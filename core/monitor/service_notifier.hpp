#pragma once

#include "base/clock.hpp"
#include "os/service_manager.hpp"

#include <algorithm>

namespace adit::monitor {

/// Tells the service manager that Adit is ready when it is made, and stopping when it is destroyed. In
/// between it answers the watchdog from the event loop, so that a stuck loop is noticed.
class ServiceNotifier {
public:
    explicit ServiceNotifier(Clock& clock) : timer_(clock) {
        os::notify_service_manager("READY=1");
        if (const auto timeout = os::watchdog_timeout()) {
            answer_watchdog(std::min<std::chrono::microseconds>(*timeout / 3, std::chrono::minutes(1)));
        }
    }

    ~ServiceNotifier() { os::notify_service_manager("STOPPING=1"); }

private:
    void answer_watchdog(Duration interval) {
        timer_.start(interval, [this, interval] {
            os::notify_service_manager("WATCHDOG=1");
            answer_watchdog(interval);
        });
    }

    Timer timer_;
};

}  // namespace adit::monitor
