// The log: standard error, an optional file, and the recent events. Any thread may write.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace adit::console {

/// In the order of ADIT_LOG_*. No line has the level `off`, which as the lowest level silences the outputs.
enum class Level { debug, info, warning, error, off };

/// "warning".
std::string_view name_of(Level level);

/// The recent events are kept at any level.
void set_log_level(Level lowest);

/// Whether a line of this level would be written or kept, and so is worth formatting.
bool is_logged(Level level);

/// Also logs to the file, unless its name is empty, rotating it at max_bytes and keeping max_files older
/// ones. With json, every line in the file, and on standard error unless that is a terminal, is a JSON
/// object. May be called again, and never waits for a file. One that cannot be written costs one warning,
/// and is tried again later.
void set_log_outputs(const std::filesystem::path& file, bool json, std::uint64_t max_bytes,
                     std::size_t max_files);

/// The text is made printable, so it may quote anyone.
void log_text(Level level, std::string_view text);

/// At the info level, for what happens all the time, such as an accepted share. It is no recent event.
void log_routine(std::string_view text);

/// As log_routine, but left off a terminal, where the live table says the same.
void log_status(std::string_view text);

/// For a command that mines. From now on no output waits for its reader, and what child processes print goes
/// to the log. This starts threads, so call it before any other thread exists, and do not fork afterwards.
/// Other commands write to standard error directly, which keeps their log and their results in order.
void stop_waiting_for_output();

/// Writes a command's closing lines to standard output, and to the log file at any level. Call it once.
void print_totals(std::string_view lines);

/// Waits for what is queued, but so briefly that a stop still takes under 2 s. If it returns false an output
/// is stuck, and exit() would wait for it.
bool flush_output();

template <Level level>
struct Logger {
    template <class... Arguments>
    void operator()(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
        if (is_logged(level)) {
            log_text(level, fmt::format(format, std::forward<Arguments>(arguments)...));
        }
    }
};

inline constexpr Logger<Level::debug> debug;
inline constexpr Logger<Level::info> info;
inline constexpr Logger<Level::warning> warning;
inline constexpr Logger<Level::error> error;

}  // namespace adit::console
