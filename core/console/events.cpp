#include "console/events.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace adit::console {

void EventRing::add(log::Level level, std::string_view text) {
    events_.push_front({std::chrono::system_clock::now(), level, printable(text.substr(0, max_text_bytes))});
    std::size_t seen = 0;
    const auto surplus = std::ranges::find_if(events_, [&](const Event& event) {
        return (event.level >= log::Level::warning) == (level >= log::Level::warning) &&
               ++seen > max_of_each_kind;
    });
    if (surplus != events_.end()) {
        events_.erase(surplus);
    }
}

}  // namespace adit::console
