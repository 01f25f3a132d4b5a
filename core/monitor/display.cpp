#include "monitor/display.hpp"

#include "base/log.hpp"
#include "monitor/live_table.hpp"
#include "monitor/status_text.hpp"

namespace adit::monitor {

Display::Display(net::EventLoop& loop, const mining::RigControl& rig,
                 std::chrono::milliseconds status_interval)
    : rig_(rig), status_interval_(status_interval), lines_timer_(loop), table_timer_(loop) {
    schedule_lines();
    schedule_table();
}

void Display::schedule_lines() {
    lines_timer_.start(status_interval_, [this] {
        for (const std::string& line : status_lines(rig_.snapshot())) {
            log::status("{}", line);
        }
        schedule_lines();
    });
}

void Display::schedule_table() {
    table_timer_.start(std::chrono::milliseconds(250), [this] {
        if (const auto size = os::terminal_size()) {
            footer_.set(live_table(rig_.snapshot(), *size));
            schedule_table();
        }
    });
}

}  // namespace adit::monitor
