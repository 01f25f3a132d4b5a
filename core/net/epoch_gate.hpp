#pragma once

#include "pow/epoch.hpp"
#include "stratum/rate_limit.hpp"

#include <optional>

namespace adit::net {

/// Bounds the rate of epoch changes, since each costs every card a new dataset.
class EpochGate {
public:
    static constexpr int burst = 10;
    static constexpr std::chrono::seconds interval{10};

    /// Whether a job of this epoch may be mined now.
    bool admit(const pow::Epoch& epoch, stratum::Time now) {
        if (epoch_ && epoch_ != epoch && !changes_.allow(now)) {
            return false;
        }
        epoch_ = epoch;
        return true;
    }

    stratum::Time opens_at() const { return changes_.next_allowed(); }

private:
    std::optional<pow::Epoch> epoch_;
    stratum::RateLimit changes_{burst, interval};
};

}  // namespace adit::net
