#include "supervisor/thermostat.hpp"

#include "console/log.hpp"

#include <cmath>

namespace adit::supervisor {
namespace {

std::optional<double> known(float reading) {
    return std::isfinite(reading) ? std::optional<double>(reading) : std::nullopt;
}

}  // namespace

void Thermostat::record(const std::string& label, const adit_sensors& readings, const rig::Thermal& limits) {
    sensors_ = {known(readings.core_celsius),   known(readings.memory_celsius),
                known(readings.fan_percent),    known(readings.power_watts),
                known(readings.core_megahertz), known(readings.memory_megahertz)};
    const bool was_too_hot = too_hot();
    core_.record(sensors_.core_celsius, limits.pause_at, limits.resume_at);
    memory_.record(sensors_.memory_celsius, limits.memory_pause_at, limits.memory_resume_at);
    if (was_too_hot && !too_hot()) {
        console::info("{} has cooled down, and resumes", label);
    } else if (!was_too_hot && too_hot()) {
        const bool core = core_.too_hot();
        console::warning("{} pauses: its {} is at {:.0f} C, and must cool to {:.0f} C", label,
                         core ? "core" : "memory", core ? readings.core_celsius : readings.memory_celsius,
                         core ? limits.resume_at : limits.memory_resume_at);
    }
}

}  // namespace adit::supervisor
