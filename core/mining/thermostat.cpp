#include "mining/thermostat.hpp"

#include "base/log.hpp"

#include <cmath>

namespace adit::mining {
namespace {

/// Drivers give 0, 255, 511 or 65535 for a sensor that they cannot read. No card survives this temperature.
constexpr float impossible_celsius = 150;

std::optional<double> within(float reading, float lowest, float highest) {
    return reading >= lowest && reading <= highest ? std::optional<double>(reading) : std::nullopt;
}

std::optional<double> celsius(float reading) {
    return within(reading, 1, impossible_celsius);
}

}  // namespace

void Thermostat::expire(const std::string& label, const rig_file::Thermal& limits, Time now) {
    if (now >= expiry_) {
        record(label, {sizeof(adit_sensors), NAN, NAN, NAN, NAN, NAN, NAN}, limits, now);
    }
}

void Thermostat::record(const std::string& label, const adit_sensors& readings,
                        const rig_file::Thermal& limits, Time now) {
    expiry_ = now + std::chrono::seconds(10);
    // NVIDIA's fans may report somewhat more than 100%.
    sensors_ = {celsius(readings.core_celsius),
                celsius(readings.memory_celsius),
                within(readings.fan_percent, 0, 150),
                within(readings.power_watts, 0, 5'000),
                within(readings.core_megahertz, 0, 50'000),
                within(readings.memory_megahertz, 0, 50'000)};
    const bool was_too_hot = too_hot();
    core_.record(sensors_.core_celsius, limits.pause_at, limits.resume_at, now);
    memory_.record(sensors_.memory_celsius, limits.memory_pause_at, limits.memory_resume_at, now);
    if (was_too_hot && !too_hot()) {
        const bool is_known = sensors_.core_celsius || sensors_.memory_celsius;
        log::info("{} {}, and resumes", label,
                  is_known ? "has cooled down" : "gives no temperature any more");
    } else if (!was_too_hot && too_hot()) {
        const bool core = core_.too_hot();
        log::warning("{} pauses: its {} is at {:.0f} C, and must cool to {:.0f} C", label,
                     core ? "core" : "memory", core ? readings.core_celsius : readings.memory_celsius,
                     core ? limits.resume_at : limits.memory_resume_at);
    }
}

}  // namespace adit::mining
