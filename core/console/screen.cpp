#include "console/screen.hpp"

#include "console/text.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <mutex>

namespace adit::console {
namespace {

constexpr std::string_view erase_below = "\r\033[J";
constexpr std::string_view wrapping_off = "\033[?7l";
constexpr std::string_view wrapping_on = "\033[?7h";

bool is_terminal() {
    static const bool answer = [] {
        const char* kind = std::getenv("TERM");
        return isatty(STDERR_FILENO) != 0 && kind != nullptr && std::string_view(kind) != "dumb";
    }();
    return answer;
}

std::string first_characters(std::string text, std::size_t count) {
    const auto begins_one_too_many = [&](char byte) { return (byte & 0xc0) != 0x80 && count-- == 0; };
    text.erase(std::ranges::find_if(text, begins_one_too_many), text.end());
    return text;
}

/// The cursor goes back to the empty line above the footer, so that erasing it needs no count of its lines,
/// which a resized window would change.
std::string drawing_of(const std::vector<Line>& lines, TerminalSize size) {
    const std::size_t count = std::min(lines.size(), size.rows - 1);
    if (count == 0) {
        return "";
    }
    std::string bytes(wrapping_off);  // some characters are two columns wide
    for (std::size_t row = 0; row < count; ++row) {
        bytes += '\n';
        bytes += coloured(first_characters(printable(lines[row].text), size.columns), lines[row].colour);
    }
    return bytes.append(wrapping_on).append("\r\033[" + std::to_string(count) + "A");
}

class Screen {
public:
    using Footers = std::vector<const std::vector<Line>*>;

    /// Changes the footers, and writes the lines above the one that then shows.
    template <class Change>
    bool update(std::string_view lines, Change change) {
        const std::scoped_lock lock(mutex_);
        change(footers_);
        const auto shown = std::ranges::find_if(footers_, [](const auto* each) { return !each->empty(); });
        const auto size = terminal_size();
        const std::string footer = size && shown != footers_.end() ? drawing_of(**shown, *size) : "";
        if (lines.empty() && footer == drawn_) {
            return true;
        }
        if (!is_read()) {
            return false;
        }
        const std::string bytes = std::string(drawn_.empty() ? "" : erase_below).append(lines).append(footer);
        std::fwrite(bytes.data(), 1, bytes.size(), stderr);
        drawn_ = footer;
        return true;
    }

private:
    /// A slow reader is waited for, but one that has stopped only once.
    bool is_read() {
        constexpr int patience_ms = 1000;
        pollfd output{.fd = STDERR_FILENO, .events = POLLOUT};
        const int ready = poll(&output, 1, stalled_ ? 0 : patience_ms);
        stalled_ = ready < 0 ? stalled_ : ready == 0;
        return !stalled_;
    }

    std::mutex mutex_;
    Footers footers_;
    std::string drawn_;
    bool stalled_ = false;
};

/// Never destroyed, since threads may log while the program exits.
Screen& screen() {
    static auto* const standard_error = new Screen;
    return *standard_error;
}

}  // namespace

std::optional<TerminalSize> terminal_size() {
    if (!is_terminal()) {
        return std::nullopt;
    }
    winsize window{};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0 || window.ws_row == 0) {
        return TerminalSize{80, 24};  // a serial console does not know
    }
    return TerminalSize{window.ws_col, window.ws_row};
}

std::string coloured(std::string_view text, Colour colour) {
    constexpr std::array codes{"", "\033[1m", "\033[32m", "\033[33m", "\033[31m"};
    if (colour == Colour::plain || !is_terminal() || std::getenv("NO_COLOR") != nullptr) {
        return std::string(text);
    }
    return std::string(codes.at(static_cast<std::size_t>(colour))).append(text).append("\033[m");
}

bool write_lines(std::string_view lines) {
    return screen().update(lines, [](Screen::Footers& /*footers*/) {});
}

Footer::Footer() {
    screen().update("", [this](Screen::Footers& footers) { footers.push_back(&lines_); });
}

Footer::~Footer() {
    screen().update("", [this](Screen::Footers& footers) { std::erase(footers, &lines_); });
}

void Footer::set(std::vector<Line> lines) {
    screen().update("", [&](Screen::Footers& /*footers*/) { lines_ = std::move(lines); });
}

}  // namespace adit::console
