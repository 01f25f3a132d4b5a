#pragma once

#include "base/clock.hpp"

#include <algorithm>

namespace adit {

/// Allows a burst, then one action in each interval.
class RateLimit {
public:
    RateLimit(int burst, Duration interval) : interval_{interval}, credit_{(burst - 1) * interval} {}

    /// Counts the action if it is allowed.
    bool allow(Time now) {
        if (now < next_allowed_) {
            return false;
        }
        next_allowed_ = std::max(next_allowed_, now - credit_) + interval_;
        return true;
    }

    Time next_allowed() const { return next_allowed_; }

private:
    Duration interval_;
    Duration credit_;
    Time next_allowed_ = Time::min();
};

}  // namespace adit
