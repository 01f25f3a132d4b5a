// Small operations on what users type.
#pragma once

#include "stratum/text.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace adit::rig {

using stratum::is_alphanumeric;
using stratum::is_control;
using stratum::lower_case;

std::string_view trimmed(std::string_view text);

/// "a, b, c"
std::string joined(const std::vector<std::string>& words);

/// The first word in quotes, for a message. The rest is left out, since a slip such as "password:secret"
/// joins a password to its key.
std::string quoted_word(std::string_view text);

}  // namespace adit::rig
