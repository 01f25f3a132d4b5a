// Text for a chat, in which a pool's words must stay words.
#pragma once

#include "base/clock.hpp"

#include <string>
#include <string_view>

namespace adit::monitor {

/// Returns one line of at most `max_bytes` in which no chat finds a mention, a link, a command or markup. It
/// keeps only ASCII letters, digits and plain punctuation, and writes a host as pool[.]example.
std::string harmless_line(std::string_view text, std::size_t max_bytes);

/// The same for the rig's name. The owner chose that, so it keeps its dots, underscores and alphabet.
std::string harmless_name(std::string_view name);

/// Gives a rough length of time, such as "40 seconds", "12 minutes" or "3 hours".
std::string span_text(Duration span);

}  // namespace adit::monitor
