#pragma once

#include "console/screen.hpp"
#include "mining/status.hpp"
#include "net/event_loop.hpp"

namespace adit::monitor {

/// Shows the rig on standard error for as long as it lives: on a terminal as a live table below the log,
/// otherwise as status lines in the log. A log file gets the status lines either way.
class Display {
public:
    Display(net::EventLoop& loop, const mining::RigControl& rig, std::chrono::milliseconds status_interval);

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
