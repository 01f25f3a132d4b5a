#pragma once

#include <filesystem>

namespace adit::os {

/// Where the program was at its start. An upgrade may move that folder aside and put a new one in its place.
const std::filesystem::path& program_folder();

/// Both are empty for a user with no home.
std::filesystem::path cache_folder();
std::filesystem::path user_plugin_folder();

}  // namespace adit::os
