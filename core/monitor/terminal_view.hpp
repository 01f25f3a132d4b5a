// What the owner sees on standard error while the rig mines.
#pragma once

#include "base/clock.hpp"
#include "console/screen.hpp"
#include "mining/status.hpp"

namespace adit::monitor {

/// Lays the cards out as a table that leaves a third of the terminal to the log. A narrow terminal loses the
/// least useful columns, and a short one loses cards that are mining before those that are not.
std::vector<console::Line> live_table(const mining::RigStatus& rig, os::TerminalSize size);

/// Shows the rig on standard error for as long as it lives: on a terminal as a live table below the log,
/// otherwise as status lines in the log. A log file gets the status lines either way.
class TerminalView {
public:
    TerminalView(Clock& clock, const mining::RigControl& rig, std::chrono::milliseconds status_interval);

private:
    void schedule_lines();
    void schedule_table();

    const mining::RigControl& rig_;
    std::chrono::milliseconds status_interval_;
    console::Footer footer_;
    Timer lines_timer_;
    Timer table_timer_;
};

}  // namespace adit::monitor
