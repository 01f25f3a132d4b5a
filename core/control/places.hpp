#pragma once

#include <filesystem>

namespace adit::control {

/// Every way by which this folder's code reaches a card. Nothing else in it names a path of the system.
struct Places {
    std::filesystem::path pci_devices;
    std::filesystem::path device_files;
    std::filesystem::path nvml;
    std::filesystem::path notes;   ///< It is empty for a user who has no place for them.
    std::filesystem::path socket;  ///< Where systemd listens for adit-control.service.

    /// The system's own places, or those below the folder that the variable ADIT_CONTROL_ROOT names.
    static Places from_environment();
    /// Stand-ins. If one is missing, nothing falls back to the system's.
    static Places below(const std::filesystem::path& root);
};

}  // namespace adit::control
