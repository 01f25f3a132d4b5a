#include "console/events.hpp"

#include "console/text.hpp"

#include <algorithm>

namespace adit::console {

void EventRing::add(Level level, std::string_view text) {
    events_.push_front({std::chrono::system_clock::now(), level, printable(text.substr(0, max_text_bytes))});
    std::size_t seen = 0;
    const auto surplus = std::ranges::find_if(events_, [&](const Event& event) {
        return (event.level >= Level::warning) == (level >= Level::warning) && ++seen > max_of_each_kind;
    });
    if (surplus != events_.end()) {
        events_.erase(surplus);
    }
}

}  // namespace adit::console
