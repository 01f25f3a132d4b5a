#pragma once

#include "base/clock.hpp"
#include "mining/status.hpp"
#include "rig_file/settings.hpp"

#include <adit/plugin.h>

namespace adit::mining {

/// Follows one temperature. It is too hot from when it reaches pause_at until it has fallen to resume_at.
class ThermalGuard {
public:
    /// A pause outlasts a gap in the readings, but not the loss of the sensor.
    static constexpr std::chrono::seconds longest_gap{60};

    void record(std::optional<double> celsius, double pause_at, double resume_at, Time now) {
        if (celsius) {
            last_reading_ = now;
            too_hot_ = *celsius >= pause_at || (too_hot_ && *celsius > resume_at);
        } else if (too_hot_) {
            too_hot_ = now - last_reading_ <= longest_gap;
        }
    }

    bool too_hot() const { return too_hot_; }

private:
    bool too_hot_ = false;
    Time last_reading_;
};

/// Keeps one card's latest readings, and decides whether it is too hot to mine.
class Thermostat {
public:
    /// Logs when the card must pause, and when it may resume.
    void record(const std::string& label, const adit_sensors& readings, const rig_file::Thermal& limits,
                Time now);
    /// Forgets the readings if no new ones have come for a while.
    void expire(const std::string& label, const rig_file::Thermal& limits, Time now);

    bool too_hot() const { return core_.too_hot() || memory_.too_hot() || junction_.too_hot(); }
    const Sensors& sensors() const { return sensors_; }
    /// Names the temperature that keeps the card paused, while it is too hot.
    const Trouble& trouble() const { return trouble_; }

private:
    Sensors sensors_;
    Trouble trouble_;
    Time expiry_;
    ThermalGuard core_;
    ThermalGuard memory_;
    ThermalGuard junction_;
    // The last that the card gave. A read may fail, and a limit must not jump meanwhile.
    double memory_critical_ = 105;
    double junction_critical_ = 110;
};

}  // namespace adit::mining
