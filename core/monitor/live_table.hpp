#pragma once

#include "console/screen.hpp"
#include "mining/status.hpp"

namespace adit::monitor {

/// The cards as a table that leaves a third of the terminal to the log. A narrow terminal loses the least
/// useful columns, and a short one loses cards that are mining before those that are not.
std::vector<console::Line> live_table(const mining::RigStatus& rig, os::TerminalSize size);

}  // namespace adit::monitor
