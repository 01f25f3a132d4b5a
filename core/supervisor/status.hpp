// A group's figures as text.
#pragma once

#include "supervisor/group.hpp"

namespace adit::supervisor {

/// One line for the group, and one for each card if it has several.
std::vector<std::string> status_lines(const Group& group);

/// The totals of each card and each pool.
std::string summary(const Group& group);

}  // namespace adit::supervisor
