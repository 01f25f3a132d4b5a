#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <vector>

namespace adit::worker {

/// Picks the best of a device's variants: short heats for each, then a longer final for those near the top.
/// Of equally fast ones it takes the one with least power, and of equals in that too the lowest number.
class Contest {
public:
    /// There is at least one entrant.
    explicit Contest(const std::vector<std::uint32_t>& entrants);

    bool is_over() const { return to_run_.empty(); }

    /// The one to time next, or at the end the winner.
    std::uint32_t variant() const;
    std::chrono::milliseconds trial_length() const;

    /// Of variant(). watts is NaN if it is not known.
    void record(double hashrate, double watts);

private:
    struct Score {
        std::uint32_t variant = 0;
        double hashrate = 0;
        double watts = 0;
    };

    void call_finalists();
    std::uint32_t winner() const;

    std::deque<std::uint32_t> to_run_;
    std::vector<Score> scores_;
    bool in_final_ = false;
};

}  // namespace adit::worker
