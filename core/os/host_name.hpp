#pragma once

#include <string>

namespace adit::os {

/// Returns this machine's name, as the `hostname` command prints it.
std::string host_name();

}  // namespace adit::os
