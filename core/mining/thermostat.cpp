#include "mining/thermostat.hpp"

#include "base/log.hpp"
#include "base/temperature.hpp"

#include <adit/plugin.hpp>

#include <algorithm>
#include <array>

namespace adit::mining {
namespace {

std::optional<double> within(float reading, float lowest, float highest) {
    return reading >= lowest && reading <= highest ? std::optional<double>(reading) : std::nullopt;
}

/// Drivers may give nonsense for a limit, and one that is too low would keep the card from ever mining.
std::optional<double> critical_celsius(float reading) {
    return within(reading, 70, 125);
}

/// One of a card's temperatures, with its limits.
struct Part {
    const char* name;
    ThermalGuard& guard;
    std::optional<double> celsius;
    double pause_at;
    std::optional<double> chosen_resume;

    /// A resume that suits other cards of the rig may not be below this one's own pause.
    double resume_at() const {
        return chosen_resume && *chosen_resume < pause_at ? *chosen_resume
                                                          : pause_at - rig_file::Thermal::usual_gap;
    }
};

}  // namespace

void Thermostat::expire(const std::string& label, const rig_file::Thermal& limits, Time now) {
    if (now >= expiry_) {
        record(label, sdk::no_readings(), limits, now);
    }
}

void Thermostat::record(const std::string& label, const adit_sensors& readings,
                        const rig_file::Thermal& limits, Time now) {
    expiry_ = now + std::chrono::seconds(10);
    // NVIDIA's fans may report somewhat more than 100%.
    sensors_ = {possible_celsius(readings.core_celsius),    possible_celsius(readings.memory_celsius),
                within(readings.fan_percent, 0, 150),       within(readings.power_watts, 0, 5'000),
                within(readings.core_megahertz, 0, 50'000), within(readings.memory_megahertz, 0, 50'000),
                possible_celsius(readings.junction_celsius)};
    memory_critical_ = critical_celsius(readings.memory_critical_celsius).value_or(memory_critical_);
    junction_critical_ = critical_celsius(readings.junction_critical_celsius).value_or(junction_critical_);
    const std::array<Part, 3> parts{{
        {"core", core_, sensors_.core_celsius, limits.pause_at, limits.resume_at},
        {"memory", memory_, sensors_.memory_celsius, limits.memory_pause_at.value_or(memory_critical_),
         limits.memory_resume_at},
        {"junction", junction_, sensors_.junction_celsius,
         limits.junction_pause_at.value_or(junction_critical_), limits.junction_resume_at},
    }};
    const bool was_too_hot = too_hot();
    for (const Part& part : parts) {
        const bool is_paused = was_too_hot || too_hot();
        part.guard.record(part.celsius, part.pause_at, part.resume_at(), now);
        if (!is_paused && part.celsius && part.guard.too_hot()) {
            log::warning("{} pauses: its {} is at {:.0f} C, and must cool to {:.0f} C", label, part.name,
                         *part.celsius, part.resume_at());
        }
    }
    const auto hot = std::ranges::find_if(parts, [](const Part& part) { return part.guard.too_hot(); });
    if (hot != parts.end() && hot->celsius) {
        trouble_ = {fmt::format("its {} is at {:.0f} C", hot->name, *hot->celsius),
                    fmt::format("It resumes at {:.0f} C", hot->resume_at())};
    }
    if (was_too_hot && !too_hot()) {
        const bool is_known =
            std::ranges::any_of(parts, [](const Part& part) { return part.celsius.has_value(); });
        log::info("{} {}, and resumes", label,
                  is_known ? "has cooled down" : "gives no temperature any more");
    }
}

}  // namespace adit::mining
