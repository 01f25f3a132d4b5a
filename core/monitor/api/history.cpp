#include "monitor/api/history.hpp"

#include <algorithm>
#include <utility>

namespace adit::monitor {

void History::Reading::add(const Reading& other) {
    hashrate_sum += other.hashrate_sum;
    samples += other.samples;
    peak_celsius = std::max(peak_celsius, other.peak_celsius);
}

void History::add(const mining::RigStatus& rig) {
    for (const mining::CardStatus& device : rig.devices) {
        merge(rig.uptime, device.label, {device.hashrate, 1, device.sensors.core_celsius});
    }
    if (points_.size() > max_points && step_ < last_step) {
        step_ *= 2;
        for (const Point& point : std::exchange(points_, {})) {
            for (const auto& [label, reading] : point.by_label) {
                merge(point.uptime, label, reading);
            }
        }
    }
    if (points_.size() > max_points) {
        points_.pop_front();
    }
}

void History::merge(std::chrono::seconds uptime, const std::string& label, const Reading& reading) {
    const std::chrono::seconds start = uptime - uptime % step_;
    if (points_.empty() || points_.back().uptime != start) {
        points_.push_back({start});
    }
    points_.back().by_label[label].add(reading);
}

}  // namespace adit::monitor
