#include "console/screen.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>

namespace adit::console {
namespace {

constexpr std::string_view erase_below = "\r\033[J";
constexpr std::string_view wrapping_off = "\033[?7l";
constexpr std::string_view wrapping_on = "\033[?7h";

/// Cuts UTF-8 text after so many characters.
std::string first_characters(std::string text, std::size_t count) {
    const auto begins_one_too_many = [&](char byte) { return (byte & 0xc0) != 0x80 && count-- == 0; };
    text.erase(std::ranges::find_if(text, begins_one_too_many), text.end());
    return text;
}

/// Returns the bytes that draw a footer. They leave the cursor on the empty line above it, so that erasing it
/// needs no count of its lines, which a resized window would change.
std::string drawing_of(const std::vector<Line>& lines, os::TerminalSize size) {
    const std::size_t count = std::min(lines.size(), size.rows - 1);
    if (count == 0) {
        return "";
    }
    // Some characters are two columns wide, so a line that has been cut may still be too long.
    std::string bytes(wrapping_off);
    for (std::size_t row = 0; row < count; ++row) {
        bytes += '\n';
        bytes += coloured(first_characters(printable(lines[row].text), size.columns), lines[row].colour);
    }
    return bytes.append(wrapping_on).append("\r\033[" + std::to_string(count) + "A");
}

class Screen {
public:
    void set_footer(std::vector<Line> lines) {
        {
            const std::scoped_lock lock(footer_mutex_);
            footer_ = std::move(lines);
        }
        write("");
    }

    void write(std::string_view line) {
        if (queue_) {
            queue_->write(line);
        } else {
            draw(line);
        }
    }

    void start_queue(QueuedOutput::LossNotice loss_notice) {
        queue_.emplace(std::bind_front(&Screen::draw, this), std::move(loss_notice));
    }

    bool flush(Deadline deadline) { return !queue_ || queue_->flush(deadline); }

private:
    /// Writes the line, and below it the footer in its latest state.
    bool draw(std::string_view line) {
        const std::scoped_lock lock(drawing_mutex_);
        const std::string footer = footer_drawing();
        if (line.empty() && footer == drawn_) {
            return true;
        }
        const std::string bytes = std::string(drawn_.empty() ? "" : erase_below).append(line).append(footer);
        drawn_ = footer;
        return os::write_all(os::Stream::err, bytes);
    }

    std::string footer_drawing() {
        const auto size = os::terminal_size();
        const std::scoped_lock lock(footer_mutex_);
        return size ? drawing_of(footer_, *size) : "";
    }

    std::mutex footer_mutex_;  ///< It is never held during a write.
    std::vector<Line> footer_;
    std::mutex drawing_mutex_;
    std::string drawn_;
    std::optional<QueuedOutput> queue_;
};

/// It is never destroyed, because threads may log while the program exits.
Screen& screen() {
    static auto* const standard_error = new Screen;
    return *standard_error;
}

}  // namespace

std::string coloured(std::string_view text, Colour colour) {
    constexpr std::array codes{"", "\033[1m", "\033[32m", "\033[33m", "\033[31m"};
    if (colour == Colour::plain || !os::terminal_size() || std::getenv("NO_COLOR") != nullptr) {
        return std::string(text);
    }
    return std::string(codes.at(static_cast<std::size_t>(colour))).append(text).append("\033[m");
}

void write_to_screen(std::string_view line) {
    screen().write(line);
}

void queue_screen_output(QueuedOutput::LossNotice loss_notice) {
    screen().start_queue(std::move(loss_notice));
}

bool flush_screen(Deadline deadline) {
    return screen().flush(deadline);
}

void Footer::set(std::vector<Line> lines) {
    screen().set_footer(std::move(lines));
}

}  // namespace adit::console
