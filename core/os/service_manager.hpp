// Talks to the service manager that started this process, if one did. On Linux that is systemd.
#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace adit::os {

/// Sends a state such as "READY=1" without waiting, and logs a failure. Does nothing without a manager.
void notify_service_manager(std::string_view state);

/// Returns how long the manager waits for a "WATCHDOG=1", if it watches this process.
std::optional<std::chrono::microseconds> watchdog_timeout();

}  // namespace adit::os
