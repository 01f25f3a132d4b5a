#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace adit::net {

/// Cuts a stream of bytes into lines.
class LineBuffer {
public:
    static constexpr std::size_t max_line_bytes = 16 * 1024;

    /// Takes bytes from the front of input up to a line end, and returns the line without its end.
    /// Returns nothing if the input runs out first, and always once a line has been too long.
    std::optional<std::string> take_line(std::string_view& input);

    bool overflowed() const { return overflowed_; }

private:
    std::string partial_;
    bool overflowed_ = false;
};

}  // namespace adit::net
