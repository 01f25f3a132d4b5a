#pragma once

#include "mining/status.hpp"

#include <deque>

namespace adit::monitor {

/// Records each card's hashrate, temperatures and power for the dashboard's charts, in bounded memory. The
/// time between points doubles as the rig runs, until the points span a day. From then on the oldest are
/// dropped.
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
        std::optional<double> peak_memory_celsius;
        double watts_sum = 0;
        unsigned watts_samples = 0;

        void add(const Reading& other);
        double hashrate() const { return hashrate_sum / samples; }
        std::optional<double> watts() const {
            return watts_samples > 0 ? std::optional(watts_sum / watts_samples) : std::nullopt;
        }
    };

    struct Point {
        std::chrono::seconds uptime;  ///< When its step began.
        std::map<std::string, Reading> by_label;
        std::map<std::string, double> effective_by_group;  ///< As it was at the end of the step.
    };

    void add(const mining::RigStatus& rig);

    /// Returns the points, oldest first.
    const std::deque<Point>& points() const { return points_; }
    std::chrono::seconds step() const { return step_; }

private:
    void merge(const Point& later);

    std::chrono::seconds step_ = first_step;
    std::deque<Point> points_;
};

}  // namespace adit::monitor
