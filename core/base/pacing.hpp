// Two ways to keep something from happening too often.
#pragma once

#include "base/clock.hpp"

#include <algorithm>

namespace adit {

/// The waits between tries of something that keeps failing. Each is twice the one before, up to a limit.
class BackOff {
public:
    /// Returns the wait after one more failure.
    Duration next(Duration first, Duration longest) {
        last_ = std::min(std::max(first, 2 * last_), longest);
        return last_;
    }

    void reset() { last_ = {}; }

private:
    Duration last_{};
};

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
