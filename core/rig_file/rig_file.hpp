// Loads a rig file, and writes settings back in its form.
#pragma once

#include "rig_file/settings.hpp"

namespace adit::rig_file {

/// Says which of the file's pools will be mined for. Their logins must be able to pay someone.
enum class PoolsInUse { none, of_device_rules, all };

/// Throws Error at the first mistake. A file need not have an algorithm or pools, since flags can add them.
Settings load_rig_file(const std::filesystem::path& path, PoolsInUse in_use = PoolsInUse::none);

/// If mining with this URL's login would pay nobody, returns why and what to do about it.
std::optional<std::string> login_mistake(const pools::PoolUrl& url);

/// Returns the settings as a rig file, with defaults filled in and secrets masked.
std::string describe(const Settings& rig);

}  // namespace adit::rig_file
