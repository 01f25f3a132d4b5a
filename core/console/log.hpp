// Where log lines go: standard error, an optional file, and the list of recent events.
#pragma once

#include "base/log.hpp"

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace adit::console {

/// Makes this the log's sink. Call it before anything is logged.
void install_log_sink();

/// Also logs to the file, unless its name is empty, rotating it at max_bytes and keeping max_files older
/// ones. With json, every line in the file, and on standard error unless that is a terminal, is a JSON
/// object. It may be called again, and never waits for a file. A file that cannot be written causes one
/// warning, and is tried again later.
void set_log_outputs(const std::filesystem::path& file, bool json, std::uint64_t max_bytes,
                     std::size_t max_files);

/// Moves all writing to background threads, so that a slow reader cannot hold up mining, and logs what child
/// processes print. Call it before any other thread exists, and do not fork afterwards. Commands that do not
/// mine write to standard error directly, which keeps their log and their results in order.
void start_background_output();

/// Writes a command's closing lines to standard output, and to the log file at any level. Call it once.
void print_totals(std::string_view lines);

/// Waits for the queued lines, but so briefly that a stop still takes under 2 s. Returns false if an output
/// is stuck, in which case exit() would wait for it.
bool flush_output();

/// A line of the log, as the API and the dashboard list it.
struct Event {
    static constexpr std::size_t max_text_bytes = 500;

    std::chrono::system_clock::time_point time;
    log::Level level = log::Level::info;
    std::string text;  ///< It is cut to max_text_bytes, and then made printable.
    bool is_about_shares = false;
    std::uint64_t id = 0;  ///< It grows by one with each event.
};

/// So many info lines are kept, and as many warnings and errors, so that neither kind pushes the other out.
inline constexpr std::size_t max_events_of_each_kind = 40;
/// Warnings about shares have places of their own, so that they never push out the cause of a fault.
inline constexpr std::size_t max_share_events = 20;

/// Returns the latest events at the info level or above, newest first.
std::vector<Event> recent_events();

}  // namespace adit::console
