// The settings of a rig, as its file gives them.
#pragma once

#include "net/pool_settings.hpp"
#include "pow/algorithm.hpp"

#include <chrono>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace adit::rig {

/// A mistake in a rig file or on the command line. Its message is whole, and holds no secret.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A value that can be checked only once the plugins are known.
struct Setting {
    std::string key;
    std::string value;
    std::string origin;  ///< "rig.yaml:12", or the flag
};

/// What a device is, or in a rule the patterns for that: empty matches all, and * and ? are wildcards.
struct DeviceTraits {
    std::string vendor;
    std::string name;
    std::string pci;
    std::string uuid;
    std::string backend;
};

/// Ignores letter case.
bool matches(const DeviceTraits& pattern, const DeviceTraits& device);

struct DeviceRule {
    std::string origin;
    DeviceTraits match;
    std::optional<bool> enabled;
    std::optional<Setting> backend;
    std::vector<Setting> options;
    std::optional<pow::Algorithm> algorithm;
    std::vector<net::PoolSettings> pools;
};

enum class LogLevel { debug, info, warning, error };

struct Rig {
    std::optional<pow::Algorithm> algorithm;
    std::vector<net::PoolSettings> pools;  ///< in order of preference
    std::vector<DeviceRule> devices;       ///< later rules override earlier ones
    std::vector<std::filesystem::path> plugin_dirs;
    LogLevel log_level = LogLevel::info;
    std::chrono::milliseconds status_interval{10'000};
};

}  // namespace adit::rig
