// Finds plugin files, and decides whether to trust them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace adit::devices {

/// Lists the shared libraries in the named folders, the user's folder and the installed one, in that order.
/// Throws rig_file::Error if a named folder cannot be read.
std::vector<std::filesystem::path> plugin_files(const std::vector<std::filesystem::path>& named_folders);

/// Says why a plugin file must not be loaded, or returns an empty text. A file is refused if anyone besides
/// root and this user could change it.
std::string why_refused(const std::filesystem::path& file);

std::filesystem::path installed_plugin_folder();

}  // namespace adit::devices
