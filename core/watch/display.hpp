#pragma once

#include "console/screen.hpp"
#include "net/event_loop.hpp"
#include "watch/snapshot.hpp"

namespace adit::watch {

/// Shows the rig on standard error for as long as it lives: on a terminal as a live table below the log,
/// otherwise as status lines in the log. A log file gets the status lines either way.
class Display {
public:
    Display(net::EventLoop& loop, const Rig& rig, std::chrono::milliseconds status_interval);

private:
    void schedule_lines();
    void schedule_table();

    const Rig& rig_;
    std::chrono::milliseconds status_interval_;
    console::Footer footer_;
    Timer lines_timer_;
    Timer table_timer_;
};

}  // namespace adit::watch
