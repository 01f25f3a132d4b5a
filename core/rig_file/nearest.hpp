#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace adit::rig_file {

/// The name that a mistyped word most likely meant. Empty only if names is.
std::string nearest(std::string_view word, const std::vector<std::string>& names);

}  // namespace adit::rig_file
