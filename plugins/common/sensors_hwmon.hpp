// The sensors that Linux's amdgpu driver shows as files.
#pragma once

#include <adit/plugin.h>

#include <filesystem>

namespace adit::gpu {

/// Returns false if amdgpu does not drive the PCI device that has this folder.
bool read_amdgpu_hwmon(const std::filesystem::path& device_folder, adit_sensors& readings);

}  // namespace adit::gpu
