// Where the log goes: standard error, an optional file, and the list of recent events.
#pragma once

#include "base/log.hpp"

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace adit::console {

/// Sends the log here. Call it before anything is logged.
void take_over_log();

/// Also logs to the file, unless its name is empty, rotating it at max_bytes and keeping max_files older
/// ones. With json, every line in the file, and on standard error unless that is a terminal, is a JSON
/// object. May be called again, and never waits for a file. One that cannot be written costs one warning,
/// and is tried again later.
void set_log_outputs(const std::filesystem::path& file, bool json, std::uint64_t max_bytes,
                     std::size_t max_files);

/// For a command that mines. From now on no output waits for its reader, and what child processes print goes
/// to the log. This starts threads, so call it before any other thread exists, and do not fork afterwards.
/// Other commands write to standard error directly, which keeps their log and their results in order.
void stop_waiting_for_output();

/// Writes a command's closing lines to standard output, and to the log file at any level. Call it once.
void print_totals(std::string_view lines);

/// Waits for what is queued, but so briefly that a stop still takes under 2 s. If it returns false an output
/// is stuck, and exit() would wait for it.
bool flush_output();

}  // namespace adit::console
