#include "monitor/terminal_view.hpp"

#include "base/log.hpp"
#include "monitor/live_table.hpp"
#include "monitor/status_text.hpp"
#include "os/keyboard.hpp"

#include <algorithm>

namespace adit::monitor {

TerminalView::TerminalView(Clock& clock, mining::RigControl& rig, std::chrono::milliseconds status_interval)
    : rig_(rig), status_interval_(status_interval), keys_(rig), summary_timer_(clock), table_timer_(clock) {
    schedule_summary();
    schedule_table();
}

TerminalView::~TerminalView() {
    os::release_keyboard();
}

void TerminalView::schedule_summary() {
    summary_timer_.start(status_interval_, [this] {
        for (const std::string& line : status_lines(rig_.snapshot())) {
            log::status("{}", line);
        }
        schedule_summary();
    });
}

void TerminalView::schedule_table() {
    table_timer_.start(std::chrono::milliseconds(250), [this] {
        auto size = os::terminal_size();
        if (!size) {
            return;
        }
        keys_.take(os::read_keys());
        // These rows are for the last line of the log, the cursor and the keys.
        size->rows -= std::min<std::size_t>(size->rows, 3);
        const mining::RigStatus status = rig_.snapshot();
        std::vector<console::Line> lines = live_table(status, *size);
        if (os::has_keyboard()) {
            lines.push_back(
                {keys_.prompt(status), keys_.is_asking() ? console::Colour::yellow : console::Colour::plain});
        }
        footer_.set(std::move(lines));
        schedule_table();
    });
}

}  // namespace adit::monitor
