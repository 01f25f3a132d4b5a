// Standard error: scrolling lines, and on a terminal a footer that stays below them. Any thread may write.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace adit::console {

enum class Colour { plain, bold, green, yellow, red };

struct Line {
    std::string text;
    Colour colour = Colour::plain;
};

struct TerminalSize {
    std::size_t columns = 0;
    std::size_t rows = 0;
};

/// Empty unless standard error is a terminal that can move its cursor.
std::optional<TerminalSize> terminal_size();

/// The text in that colour, if standard error shows colours.
std::string coloured(std::string_view text, Colour colour);

/// Writes whole lines, as they are, above the footer. Gives false, having written nothing, while the reader
/// has stopped reading: a rig must not wait for it.
bool write_lines(std::string_view lines);

/// Lines that stay at the foot of a terminal for as long as this lives. They are made printable and cut to
/// fit. Of several footers, the oldest that has lines is shown.
class Footer {
public:
    Footer();
    Footer(const Footer&) = delete;
    ~Footer();

    void set(std::vector<Line> lines);

private:
    std::vector<Line> lines_;
};

}  // namespace adit::console
