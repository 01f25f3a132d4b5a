#pragma once

#include "base/clock.hpp"

#include <chrono>
#include <cstdint>
#include <deque>

namespace adit::mining {

/// Measures a card's hashrate over the last few seconds.
class RateMeter {
public:
    static constexpr std::chrono::seconds window{10};

    /// These hashes were done between the last record and time.
    void record(std::uint64_t hashes, Time time);

    /// Gives zero until there are two records in the window.
    double rate(Time now) const;

    std::uint64_t total() const { return total_; }

private:
    struct Mark {
        Time time;
        std::uint64_t total = 0;
    };

    std::deque<Mark> marks_;
    std::uint64_t total_ = 0;
};

}  // namespace adit::mining
