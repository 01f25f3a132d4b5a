// A card's temperatures, fan, power and clocks. They are found by PCI address, so any plugin's card has them.
#pragma once

#include <adit/plugin.h>

#include <filesystem>
#include <optional>
#include <string>

#include "common/sensors/nvml.hpp"

namespace adit::gpu {

/// Reads the sensors through amdgpu or NVML. It never changes a clock, fan or power setting.
class Sensors {
public:
    /// The address is as in adit_device_info, or empty. `pci_folder` lists the host's PCI devices.
    explicit Sensors(std::string pci_address, std::filesystem::path pci_folder = "/sys/bus/pci/devices");

    /// Fills in the readings that the card has, and leaves the others alone. The first call loads what it
    /// needs, which keeps that time out of opening the card.
    void read(adit_sensors& readings) noexcept;

private:
    std::string pci_address_;
    std::filesystem::path pci_folder_;
    std::optional<NvmlSensors> nvml_;
};

}  // namespace adit::gpu
