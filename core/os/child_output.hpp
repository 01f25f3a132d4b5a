// Collects what child processes print. They write to a pipe that is always read, so a stuck terminal cannot
// block a card, and their text reaches the log only as plain lines.
#pragma once

#include <functional>
#include <string_view>

namespace adit::os {

/// From now on, passes each line to the callback, on a thread of its own. Past 200 lines in a second, it
/// passes only the number of lines that it left out.
void collect_child_output(std::function<void(std::string_view line)> on_line);

/// Passes everything that has been printed so far to the callback, without waiting.
void flush_child_output();

/// Returns where a new child's output goes: the pipe, or standard error if nothing is collected.
int child_output_descriptor();

}  // namespace adit::os
