// Standard error: scrolling lines, and on a terminal a footer that stays below them. Any thread may write.
#pragma once

#include "console/queued_output.hpp"
#include "os/standard_streams.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace adit::console {

enum class Colour { plain, bold, green, yellow, red };

struct Line {
    std::string text;
    Colour colour = Colour::plain;
};

/// Returns the text in that colour, or unchanged if standard error shows no colours.
std::string coloured(std::string_view text, Colour colour);

/// Writes a whole line, as it is, above the footer.
void write_to_screen(std::string_view line);

/// Moves writing to a thread of its own, so that no caller waits for the reader. Call it before the program
/// has another thread.
void queue_screen_output(QueuedOutput::LossNotice loss_notice);

/// Waits for the queued lines. Returns false if the deadline came first.
bool flush_screen(Deadline deadline);

/// Keeps some lines at the bottom of a terminal for as long as it lives. They are made printable and cut to
/// fit. Only one footer may exist at a time.
struct Footer {
    ~Footer() { set({}); }

    void set(std::vector<Line> lines);
};

}  // namespace adit::console
