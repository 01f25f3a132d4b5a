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

}  // namespace adit
