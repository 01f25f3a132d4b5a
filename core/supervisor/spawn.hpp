#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace adit::supervisor {

struct Program {
    std::string file;  ///< looked for on PATH
    std::vector<std::string> arguments;
    std::vector<std::string> variables;  ///< NAME=VALUE, over the supervisor's environment
    std::optional<int> channel;          ///< the one descriptor that it gets, as a worker's
};

/// Starts it with no input, and its output on standard error. Throws std::system_error.
pid_t spawn(Program program);

/// A status from waitpid, to follow a subject: "crashed (Segmentation fault)".
std::string ending_text(int wait_status);

}  // namespace adit::supervisor
