// Writing to standard output and standard error, and measuring the terminal.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace adit::os {

enum class Stream { out, err };

/// Writes all the bytes, however long the reader takes. Returns false if the stream has failed.
bool write_all(Stream stream, std::string_view bytes);

struct TerminalSize {
    std::size_t columns = 0;
    std::size_t rows = 0;
};

/// Returns nothing unless standard error is a terminal that can move its cursor.
std::optional<TerminalSize> terminal_size();

/// Makes the streams safe to write to, even if one was closed at the start or is a terminal that suspends
/// background jobs when they write.
void prepare_standard_streams();

}  // namespace adit::os
