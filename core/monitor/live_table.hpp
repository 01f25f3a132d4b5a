#pragma once

#include "console/screen.hpp"
#include "mining/status.hpp"

namespace adit::monitor {

/// Lays the rig out as a table: each group above its cards, and then the totals. It has at most size.rows
/// lines. A narrow terminal loses the least useful figures, and a short one loses cards that are mining
/// before those that are not.
std::vector<console::Line> live_table(const mining::RigStatus& rig, os::TerminalSize size);

}  // namespace adit::monitor
