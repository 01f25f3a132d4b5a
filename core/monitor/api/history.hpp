#pragma once

#include "mining/status.hpp"

#include <deque>

namespace adit::monitor {

/// Records each card's hashrate and temperature for the dashboard's charts, in bounded memory. The time
/// between points doubles as the rig runs, until the points span a day. From then on the oldest are dropped.
class History {
public:
    static constexpr std::size_t max_points = 240;
    static constexpr std::chrono::seconds first_step{3};
    static constexpr std::chrono::seconds last_step = first_step * 128;

    /// Sums up the samples of one card during one step.
    struct Reading {
        double hashrate_sum = 0;
        unsigned samples = 0;
        std::optional<double> peak_celsius;

        void add(const Reading& other);
        double hashrate() const { return hashrate_sum / samples; }
    };

    struct Point {
        std::chrono::seconds uptime;  ///< When its step began.
        std::map<std::string, Reading> by_label;
    };

    void add(const mining::RigStatus& rig);

    /// Returns the points, oldest first.
    const std::deque<Point>& points() const { return points_; }
    std::chrono::seconds step() const { return step_; }

private:
    void merge(std::chrono::seconds uptime, const std::string& label, const Reading& reading);

    std::chrono::seconds step_ = first_step;
    std::deque<Point> points_;
};

}  // namespace adit::monitor
