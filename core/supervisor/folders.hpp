// Where Adit looks for things.
#pragma once

#include <filesystem>
#include <vector>

namespace adit::supervisor {

/// Every *.so in the named folders, the user's and the installed one, in that order. Throws rig::Error if a
/// named folder cannot be read.
std::vector<std::filesystem::path> plugin_files(const std::vector<std::filesystem::path>& named_folders);

std::filesystem::path installed_plugin_folder();

/// Empty for a user with no home.
std::filesystem::path cache_folder();

}  // namespace adit::supervisor
