// The settings of a rig, as its file gives them.
#pragma once

#include "algorithms/algorithm.hpp"
#include "base/log.hpp"
#include "pools/pool_settings.hpp"
#include "rig_file/control.hpp"
#include "rig_file/match.hpp"
#include "rig_file/notify.hpp"
#include "rig_file/schedule.hpp"

#include <chrono>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace adit::rig_file {

/// A mistake in a rig file or on the command line. Its message is ready to print, and holds no secret.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A value that can be checked only once the plugins are known.
struct Setting {
    std::string key;
    std::string value;
    std::string origin;  ///< Where it was set: "rig.yaml:12", or the flag.

    bool operator==(const Setting&) const = default;
};

/// The thermal limits that a rule gives to its cards, in place of the rig's.
struct ThermalRule {
    std::optional<double> pause_at;
    std::optional<double> resume_at;
    std::optional<double> memory_pause_at;
    std::optional<double> memory_resume_at;
    std::optional<double> junction_pause_at;
    std::optional<double> junction_resume_at;

    bool operator==(const ThermalRule&) const = default;
};

/// A smaller share of the time would leave pauses in which a card seems to hang.
inline constexpr int lowest_throttle_percent = 5;

/// One item of `devices`. What it leaves unset stays as earlier rules set it.
struct DeviceRule {
    std::string origin;  ///< Such as "rig.yaml:12".
    DeviceMatch match;
    std::optional<bool> enabled;
    std::optional<Setting> backend;
    std::vector<Setting> options;
    std::optional<algorithms::Algorithm> algorithm;
    std::vector<pools::PoolSettings> pools;
    Control control;
    std::optional<int> throttle_percent;
    ThermalRule thermal;
    std::string only_label;  ///< An item of a flag's list is for one card, such as "gpu2".

    /// Origins count too, so a rule that has only moved in its file differs.
    bool operator==(const DeviceRule&) const = default;
};

/// The temperatures, in degrees Celsius, at which a card pauses and resumes. It resumes below its pause.
struct Thermal {
    static constexpr double usual_gap = 15;  ///< From a pause down to its resume.

    double pause_at = 85;
    double resume_at = 70;
    /// These follow each card's own critical temperatures, unless they are set.
    std::optional<double> memory_pause_at;
    std::optional<double> memory_resume_at;
    std::optional<double> junction_pause_at;
    std::optional<double> junction_resume_at;

    bool operator==(const Thermal&) const = default;
};

/// Changes a Thermal or a ThermalRule by the limits that a rule sets.
template <class Limits>
void override_limits(Limits& limits, const ThermalRule& rule) {
    const auto take = [](auto& limit, std::optional<double> given) {
        if (given) {
            limit = double{*given};
        }
    };
    take(limits.pause_at, rule.pause_at);
    take(limits.resume_at, rule.resume_at);
    take(limits.memory_pause_at, rule.memory_pause_at);
    take(limits.memory_resume_at, rule.memory_resume_at);
    take(limits.junction_pause_at, rule.junction_pause_at);
    take(limits.junction_resume_at, rule.junction_resume_at);
}

struct Endpoint {
    std::string host;        ///< An IPv6 address has no brackets.
    std::uint16_t port = 0;  ///< Zero means any free port.

    bool operator==(const Endpoint&) const = default;
};

/// Reads HOST:PORT, or a bare port, which means 127.0.0.1. Throws Error, to whose message the caller should
/// add where the text came from.
Endpoint parse_bind(std::string_view text);

/// Reads a number and a unit, such as 15m. Throws Error as parse_bind() does.
std::chrono::milliseconds parse_duration(std::string_view text);

struct Api {
    std::optional<Endpoint> bind;
    std::string token;               ///< A secret. Without one the API is read-only.
    std::vector<std::string> hosts;  ///< More names that the Host header may have, in lower case.

    bool operator==(const Api&) const = default;
};

/// How Adit deals with a card that hangs or keeps failing.
struct Healing {
    std::chrono::milliseconds hang_timeout{20'000};
    std::chrono::milliseconds quarantine_time{600'000};
    std::vector<std::string> command;  ///< A program and its arguments, which may hold a secret.

    bool operator==(const Healing&) const = default;
};

struct Settings {
    std::optional<algorithms::Algorithm> algorithm;
    std::vector<pools::PoolSettings> pools;  ///< In order of preference.
    std::vector<DeviceRule> devices;         ///< Later rules override earlier ones.
    std::vector<std::filesystem::path> plugin_dirs;
    log::Level log_level = log::Level::info;
    std::chrono::milliseconds status_interval{60'000};
    std::filesystem::path log_file;  ///< Empty if there is no log file.
    bool log_json = false;
    std::uint64_t log_max_bytes = 10U << 20U;
    std::uint64_t log_max_files = 5;
    Thermal thermal;
    std::vector<Period> schedule;  ///< When to mine. Empty means always.
    Api api;
    Healing healing;
    std::vector<NotifyTarget> notify;
    std::chrono::milliseconds exit_if_unpaid{};  ///< Zero means never.
    bool stagger_builds = false;
    std::uint64_t light_cache_limit_bytes = 1U << 30U;  ///< The room on disk. Zero saves no light cache.

    bool operator==(const Settings&) const = default;
};

/// Throws Error if the algorithm, where it is known, cannot be mined at one of these pools' URLs.
void check_schemes(std::optional<algorithms::Algorithm> algorithm,
                   const std::vector<pools::PoolSettings>& list);

}  // namespace adit::rig_file
