// Reads the log of a compiler that a plugin runs.
#pragma once

#include <string>

namespace adit::gpu {

/// The line of a compiler's log that has its first error, or else its first line.
inline std::string first_error(const std::string& log) {
    const std::size_t error = log.find("error");
    const std::size_t start = error == std::string::npos ? 0 : log.rfind('\n', error) + 1;
    return log.substr(start, log.find('\n', start) - start);
}

}  // namespace adit::gpu
