#pragma once

#include "worker/messages.hpp"

#include <filesystem>
#include <set>
#include <stop_token>

namespace adit::devices {

/// What is known of a plugin file. Its texts are printable.
struct Plugin {
    std::filesystem::path path;
    worker::PluginInfo info;  ///< has no name unless it loaded
    std::vector<worker::DeviceInfo> devices;
    std::string problem;  ///< why it did not load, or has no devices
    std::shared_ptr<const os::Descriptor> held_file;
    std::set<std::string> absent_ids;  ///< of devices that an earlier survey found, and the last did not

    bool loaded() const { return !info.name.empty(); }
};

struct SurveyScope {
    bool devices = true;       ///< listing them starts the drivers
    std::string only_backend;  ///< if set, the one plugin whose devices matter
    bool logs = true;          ///< else what plugins say goes to the debug level
};

/// Asks all plugins at once, each in a child process with a deadline. Of two with one name, the first counts.
std::vector<Plugin> survey_plugins(const std::vector<std::filesystem::path>& named_folders,
                                   const SurveyScope& scope, const std::stop_token& stop = {});

struct BusDevice {
    std::string address;
    std::string driver;  ///< empty if none has taken it

    bool operator==(const BusDevice&) const = default;
};

/// The graphics cards and accelerators on the PCI bus, by address, as the kernel lists them.
std::vector<BusDevice> gpus_on_bus(const std::filesystem::path& pci_devices = "/sys/bus/pci/devices");

/// How long plugins may take to list their devices: in all, and once one of them has found a GPU.
std::chrono::seconds listing_time_limit(std::size_t gpus_on_bus, bool has_found_gpu);

/// Writes a plugin's log line under the name of its source.
void log_for(std::string_view source, const worker::Log& line);

}  // namespace adit::devices
