// What workers and commands print. While it is collected they write to a pipe that is always read, so a stuck
// terminal cannot block a card, and their text reaches the log only as plain lines.
#pragma once

#include <functional>
#include <string_view>

namespace adit::os {

/// Passes each line to the callback, on a thread of its own. Of a flood it passes the start and a count.
void collect_child_output(std::function<void(std::string_view line)> on_line);

/// Passes on at once what has been printed so far.
void flush_child_output();

/// The descriptor for a new child's standard output and error: that pipe, or else standard error.
int child_output_descriptor();

}  // namespace adit::os
