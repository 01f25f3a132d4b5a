// Where Adit looks for things.
#pragma once

#include "os/descriptor.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace adit::devices {

/// Every *.so in the named folders, the user's and the installed one, in that order. Throws rig::Error if a
/// named folder cannot be read.
std::vector<std::filesystem::path> plugin_files(const std::vector<std::filesystem::path>& named_folders);

/// Why a plugin file must not be loaded, or nothing: someone besides root and this user could change what it
/// holds, through the file, its folder, or a folder or link on the way to it.
std::string why_refused(const std::filesystem::path& file);

std::filesystem::path installed_plugin_folder();

/// A name by which a child process can open a file that this one holds open, even after its deletion.
std::filesystem::path path_for_children(const os::Descriptor& file);

}  // namespace adit::devices
