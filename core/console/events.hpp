#pragma once

#include "base/log.hpp"

#include <chrono>
#include <deque>
#include <vector>

namespace adit::console {

struct Event {
    std::chrono::system_clock::time_point time;
    log::Level level = log::Level::info;
    std::string text;  ///< printable
};

/// The latest events. Problems and other news have an allowance each, so neither crowds out the other.
class EventRing {
public:
    static constexpr std::size_t max_of_each_kind = 40;
    static constexpr std::size_t max_text_bytes = 500;

    void add(log::Level level, std::string_view text);

    /// Newest first.
    std::vector<Event> events() const { return {events_.begin(), events_.end()}; }

private:
    std::deque<Event> events_;
};

/// What has been logged lately at the info level or above, newest first.
std::vector<Event> recent_events();

}  // namespace adit::console
