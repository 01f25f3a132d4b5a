// What the owner sees on standard error while the rig mines.
#pragma once

#include "base/clock.hpp"
#include "console/screen.hpp"
#include "mining/status.hpp"
#include "monitor/key_commands.hpp"

namespace adit::monitor {

/// Shows the rig on standard error for as long as it lives: on a terminal as a live table below the log,
/// which takes keys, and otherwise as summaries in the log. A log file gets the summaries either way.
class TerminalView {
public:
    TerminalView(Clock& clock, mining::RigControl& rig, std::chrono::milliseconds status_interval);
    ~TerminalView();

private:
    void schedule_summary();
    void schedule_table();

    const mining::RigControl& rig_;
    std::chrono::milliseconds status_interval_;
    KeyCommands keys_;
    console::Footer footer_;
    Timer summary_timer_;
    Timer table_timer_;
};

}  // namespace adit::monitor
