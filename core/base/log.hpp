// The log, as its writers see it. Any thread may write. Where the lines go is up to core/console.
#pragma once

#include <fmt/core.h>

#include <string_view>
#include <utility>

namespace adit::log {

/// No line has the level `off`. As the lowest level, it silences the outputs.
enum class Level { debug, info, warning, error, off };

enum class Kind {
    event,    ///< News, which the API and the dashboard list too.
    share,    ///< As event, but about lost shares, which may be so many that they are kept apart.
    routine,  ///< What happens all the time, such as an accepted share.
    status,   ///< As routine, but left off a terminal, where the live table says the same.
};

inline bool is_event(Level level, Kind kind) {
    return (kind == Kind::event || kind == Kind::share) && level >= Level::info;
}

/// Returns the name that users read and write, such as "warning".
std::string_view name_of(Level level);

/// Lines below this level are not shown. Events from `info` up still reach the sink, which keeps them.
void set_level(Level lowest);
Level lowest_level();

using Sink = void (*)(Level level, Kind kind, std::string_view text);

/// Until this is called, lines go straight to standard error.
void set_sink(Sink sink);

/// Whether a line would reach the sink, and so is worth formatting.
bool is_wanted(Level level, Kind kind = Kind::event);

/// The text is made printable on its way out, so it may quote anyone.
void write(Level level, std::string_view text, Kind kind = Kind::event);

template <Level level, Kind kind = Kind::event>
struct Logger {
    template <class... Arguments>
    void operator()(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
        if (is_wanted(level, kind)) {
            write(level, fmt::format(format, std::forward<Arguments>(arguments)...), kind);
        }
    }
};

inline constexpr Logger<Level::debug> debug;
inline constexpr Logger<Level::info> info;
inline constexpr Logger<Level::warning> warning;
inline constexpr Logger<Level::error> error;
inline constexpr Logger<Level::info, Kind::routine> routine;
inline constexpr Logger<Level::info, Kind::status> status;

}  // namespace adit::log
