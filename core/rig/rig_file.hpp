#pragma once

#include "rig/rig.hpp"

namespace adit::rig {

/// Throws Error. Relative paths in the file start at its folder. A file need not have an algorithm or
/// pools, since flags can add them.
Rig load_rig_file(const std::filesystem::path& path);

/// The settings as a rig file, with defaults filled in and secrets masked.
std::string describe(const Rig& rig);

}  // namespace adit::rig
