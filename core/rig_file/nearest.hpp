#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace adit::rig_file {

/// Returns the name that a mistyped word most likely meant, or an empty string if there are no names.
std::string nearest(std::string_view word, const std::vector<std::string>& names);

}  // namespace adit::rig_file
