// Small operations on what users type.
#pragma once

#include "base/text.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace adit::rig_file {

/// The first word in quotes, for a message. The rest is left out, since a slip such as "password:secret"
/// joins a password to its key.
std::string quoted_word(std::string_view text);

}  // namespace adit::rig_file
