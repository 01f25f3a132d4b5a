#pragma once

#include "farm/thermal_guard.hpp"
#include "rig/rig.hpp"
#include "watch/snapshot.hpp"

#include <adit/plugin.h>

namespace adit::supervisor {

/// One card's latest readings, and whether they let it mine.
class Thermostat {
public:
    /// Logs when the card must pause, and when it may resume.
    void record(const std::string& label, const adit_sensors& readings, const rig::Thermal& limits, Time now);
    /// Readings that have stopped count as unknown ones.
    void expire(const std::string& label, const rig::Thermal& limits, Time now);

    bool too_hot() const { return core_.too_hot() || memory_.too_hot(); }
    const watch::Sensors& sensors() const { return sensors_; }

private:
    watch::Sensors sensors_;
    Time expiry_;
    farm::ThermalGuard core_;
    farm::ThermalGuard memory_;
};

}  // namespace adit::supervisor
