#pragma once

#include "base/clock.hpp"

#include <optional>

namespace adit::mining {

/// Whether one temperature should keep a card paused. It is from pause_at on, until it is down to resume_at.
class ThermalGuard {
public:
    /// A pause outlasts a gap in the readings, but not the loss of the sensor.
    static constexpr std::chrono::seconds longest_gap{60};

    void record(std::optional<double> celsius, double pause_at, double resume_at, Time now) {
        if (celsius) {
            last_reading_ = now;
            too_hot_ = *celsius >= pause_at || (too_hot_ && *celsius > resume_at);
        } else if (too_hot_) {
            too_hot_ = now - last_reading_ <= longest_gap;
        }
    }

    bool too_hot() const { return too_hot_; }

private:
    bool too_hot_ = false;
    Time last_reading_;
};

}  // namespace adit::mining
