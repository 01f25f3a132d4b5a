#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace adit::rig_file {

/// Returns a sentence on what was probably meant by a key that is not among its map's, or an empty text.
std::string hint_for_key(std::string_view key, const std::vector<std::string>& keys_here);

}  // namespace adit::rig_file
