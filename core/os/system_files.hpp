// The files through which drivers take settings, and the rights and locks that go with them.
#pragma once

#include "os/open_files.hpp"

#include <filesystem>
#include <optional>
#include <string_view>

namespace adit::os {

bool is_root();

/// Gives one line to a driver's file, which is never created. Throws std::system_error with the driver's
/// answer if it refuses the line.
void write_setting(const std::filesystem::path& file, std::string_view line);

/// Takes a lock that lasts until the descriptor is closed or the process ends. Returns nothing if another
/// holds it. Throws std::system_error if the file cannot be made, or its file system has no locks.
std::optional<Descriptor> try_lock(const std::filesystem::path& file);

/// Returns the folder in which amdgpu shows a card's sensors and fan, or an empty path if amdgpu does not
/// drive the device. The folder's number changes when the driver is bound again.
std::filesystem::path amdgpu_hwmon_folder(const std::filesystem::path& device_folder);

}  // namespace adit::os
