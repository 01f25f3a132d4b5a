#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace adit::rig_file {

/// Counts insertions, deletions, replacements and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// Returns the name that a mistyped word most likely meant, or an empty string if none is near.
std::string nearest(std::string_view word, const std::vector<std::string>& names);

}  // namespace adit::rig_file
