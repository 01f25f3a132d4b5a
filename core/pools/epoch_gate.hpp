#pragma once

#include "algorithms/epoch.hpp"
#include "base/rate_limit.hpp"

#include <optional>
#include <utility>

namespace adit::pools {

/// Bounds the rate of epoch changes, since each costs every card a new dataset. A return to the epoch
/// before is free, since that one is still at hand.
class EpochGate {
public:
    static constexpr int burst = 10;
    static constexpr std::chrono::seconds interval{10};

    /// Whether a job of this epoch may be mined now.
    bool admit(const algorithms::Epoch& epoch, Time now) {
        if (epoch_ == epoch) {
            return true;
        }
        if (epoch_ && previous_ != epoch && !changes_.allow(now)) {
            return false;
        }
        previous_ = std::exchange(epoch_, epoch);
        return true;
    }

    Time opens_at() const { return changes_.next_allowed(); }

private:
    std::optional<algorithms::Epoch> epoch_;
    std::optional<algorithms::Epoch> previous_;
    RateLimit changes_{burst, interval};
};

}  // namespace adit::pools
