#pragma once

#include <chrono>
#include <optional>

namespace adit::devices {

/// Decides whether a card's plugin gets another worker after one has failed.
class RestartPolicy {
public:
    static constexpr int max_failures = 3;
    /// A worker that lasted this long clears the count.
    static constexpr std::chrono::minutes healthy_life{10};

    /// How long to wait before the restart. Empty if the plugin has failed too often.
    std::optional<std::chrono::seconds> after_failure(std::chrono::steady_clock::duration life) {
        failures_ = life >= healthy_life ? 1 : failures_ + 1;
        if (failures_ >= max_failures) {
            return std::nullopt;
        }
        return std::chrono::seconds(1 << (failures_ - 1));
    }

private:
    int failures_ = 0;
};

}  // namespace adit::devices
