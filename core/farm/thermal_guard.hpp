#pragma once

#include <optional>

namespace adit::farm {

/// Whether one temperature should keep a card paused. It is from pause_at on, until it is down to resume_at.
class ThermalGuard {
public:
    void record(std::optional<double> celsius, double pause_at, double resume_at) {
        too_hot_ = celsius && (*celsius >= pause_at || (too_hot_ && *celsius > resume_at));
    }

    bool too_hot() const { return too_hot_; }

private:
    bool too_hot_ = false;
};

}  // namespace adit::farm
