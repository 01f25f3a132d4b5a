#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace adit::test {

using Duration = std::chrono::milliseconds;

/// How long a test waits for what should happen. Only a failing test waits it out, so it suits a busy
/// machine.
inline constexpr Duration patience = std::chrono::seconds(90);

/// Polls until the condition holds. False if the time ran out first.
[[nodiscard]] inline bool eventually(const std::function<bool()>& condition, Duration limit = patience) {
    const auto deadline = std::chrono::steady_clock::now() + limit;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(Duration(10));
    }
    return true;
}

}  // namespace adit::test
