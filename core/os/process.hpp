#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace adit::os {

/// Where a child finds the channel that it was given.
inline constexpr int channel_descriptor = 3;

struct Program {
    std::string file;  ///< looked for on PATH
    std::vector<std::string> arguments;
    std::vector<std::string> variables;  ///< NAME=VALUE, over the supervisor's environment
    std::optional<int> channel;          ///< the one descriptor that it gets, as a worker's
};

/// Starts it with no input, and its output on console::child_output_descriptor(). Throws std::system_error.
pid_t spawn(Program program);

/// Runs the action in a copy of this process, which must have no other thread, with its output on standard
/// error. Returns its status from waitpid, or nothing if it had to be killed at the limit.
std::optional<int> run_forked(const std::function<void()>& action, std::chrono::seconds limit);

/// A status from waitpid, to follow a subject: "crashed (Segmentation fault)".
std::string ending_text(int wait_status);

}  // namespace adit::os
