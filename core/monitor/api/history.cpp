#include "monitor/api/history.hpp"

#include <algorithm>
#include <utility>

namespace adit::monitor {

void History::Reading::add(const Reading& other) {
    hashrate_sum += other.hashrate_sum;
    samples += other.samples;
    peak_celsius = std::max(peak_celsius, other.peak_celsius);
    peak_memory_celsius = std::max(peak_memory_celsius, other.peak_memory_celsius);
    watts_sum += other.watts_sum;
    watts_samples += other.watts_samples;
}

void History::add(const mining::RigStatus& rig) {
    Point sample{rig.uptime};
    for (const mining::CardStatus& device : rig.devices) {
        const mining::Sensors& sensors = device.sensors;
        sample.by_label[device.label] = {device.hashrate,
                                         1,
                                         sensors.core_celsius,
                                         sensors.memory_celsius,
                                         sensors.power_watts.value_or(0),
                                         sensors.power_watts ? 1U : 0U};
    }
    for (const mining::GroupStatus& group : rig.groups) {
        if (group.effective) {
            sample.effective_by_group[group.name] = group.effective->hashrate;
        }
    }
    merge(sample);
    if (points_.size() > max_points && step_ < last_step) {
        step_ *= 2;
        for (const Point& point : std::exchange(points_, {})) {
            merge(point);
        }
    }
    if (points_.size() > max_points) {
        points_.pop_front();
    }
}

void History::merge(const Point& later) {
    const std::chrono::seconds start = later.uptime - later.uptime % step_;
    if (points_.empty() || points_.back().uptime != start) {
        points_.push_back({start});
    }
    for (const auto& [label, reading] : later.by_label) {
        points_.back().by_label[label].add(reading);
    }
    for (const auto& [group, rate] : later.effective_by_group) {
        points_.back().effective_by_group[group] = rate;
    }
}

}  // namespace adit::monitor
