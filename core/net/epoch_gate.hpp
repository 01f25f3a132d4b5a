#pragma once

#include "pow/epoch.hpp"
#include "stratum/rate_limit.hpp"

#include <optional>
#include <utility>

namespace adit::net {

/// Bounds the rate of epoch changes, since each costs every card a new dataset. A return to the epoch
/// before is free, since that one is still at hand.
class EpochGate {
public:
    static constexpr int burst = 10;
    static constexpr std::chrono::seconds interval{10};

    /// Whether a job of this epoch may be mined now.
    bool admit(const pow::Epoch& epoch, stratum::Time now) {
        if (epoch_ == epoch) {
            return true;
        }
        if (epoch_ && previous_ != epoch && !changes_.allow(now)) {
            return false;
        }
        previous_ = std::exchange(epoch_, epoch);
        return true;
    }

    stratum::Time opens_at() const { return changes_.next_allowed(); }

private:
    std::optional<pow::Epoch> epoch_;
    std::optional<pow::Epoch> previous_;
    stratum::RateLimit changes_{burst, interval};
};

}  // namespace adit::net
