#pragma once

#include "rig_file/settings.hpp"

namespace adit::rig_file {

/// The pools that are going to be mined for, whose logins must therefore be able to pay someone.
enum class PoolsInUse { none, of_device_rules, all };

/// Throws Error. Relative paths in the file start at its folder. A file need not have an algorithm or
/// pools, since flags can add them.
Settings load_rig_file(const std::filesystem::path& path, PoolsInUse in_use = PoolsInUse::none);

/// Why mining with the login in this URL would pay nobody, with the remedy.
std::optional<std::string> login_mistake(const pools::PoolUrl& url);

/// The settings as a rig file, with defaults filled in and secrets masked.
std::string describe(const Settings& rig);

}  // namespace adit::rig_file
