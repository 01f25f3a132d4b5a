#pragma once

#include "mining/status.hpp"
#include "mining/thermal_guard.hpp"
#include "rig_file/settings.hpp"

#include <adit/plugin.h>

namespace adit::mining {

/// One card's latest readings, and whether they let it mine.
class Thermostat {
public:
    /// Logs when the card must pause, and when it may resume.
    void record(const std::string& label, const adit_sensors& readings, const rig_file::Thermal& limits,
                Time now);
    /// Readings that have stopped count as unknown ones.
    void expire(const std::string& label, const rig_file::Thermal& limits, Time now);

    bool too_hot() const { return core_.too_hot() || memory_.too_hot(); }
    const Sensors& sensors() const { return sensors_; }

private:
    Sensors sensors_;
    Time expiry_;
    ThermalGuard core_;
    ThermalGuard memory_;
};

}  // namespace adit::mining
