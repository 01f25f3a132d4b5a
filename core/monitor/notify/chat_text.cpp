#include "monitor/notify/chat_text.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace adit::monitor {
namespace {

bool is_among(char c, std::string_view characters) {
    return characters.find(c) != std::string_view::npos;
}

/// Whether a dot, colon or slash at this place could make a link or a command of its word.
bool could_link(std::string_view word, std::size_t at) {
    if (at + 1 == word.size()) {
        return false;
    }
    const char before = at > 0 ? word[at - 1] : ' ';
    const char after = word[at + 1];
    switch (word[at]) {
        case '.':  // A number has one dot, and an IP address has more.
            return is_alphanumeric(after) && (!is_digit(after) || std::ranges::count(word, '.') > 1);
        case ':':  // A port may follow a name.
            return !is_digit(after) || !is_alphanumeric(before);
        case '/':  // MH/s is a unit.
            return !is_alphanumeric(before);
        default:
            return false;
    }
}

void append_word(std::string& line, std::string_view word) {
    for (std::size_t at = 0; at < word.size(); ++at) {
        if (!could_link(word, at)) {
            line += word[at];
        } else if (word[at] == '.') {
            line += "[.]";
        } else if (word[at] == ':') {
            line += ": ";
        } else if (!line.empty() && line.back() != ' ') {
            line += ' ';  // Without it, the slash's neighbours could join into a link.
        }
    }
}

}  // namespace

std::string harmless_line(std::string_view text, std::size_t max_bytes) {
    std::string plain(text);
    std::ranges::replace_if(
        plain, [](char c) { return !is_alphanumeric(c) && !is_among(c, ".,:;!?'\"()%+-=/"); }, ' ');
    std::string line;
    for (std::string_view rest = trimmed(plain); !rest.empty();) {
        const std::string_view word = rest.substr(0, rest.find(' '));
        line += line.empty() ? "" : " ";
        append_word(line, word);
        rest = trimmed(rest.substr(word.size()));
    }
    if (const std::string_view cut_mark = " ..."; line.size() > max_bytes) {
        line.resize(max_bytes - std::min(max_bytes, cut_mark.size()));
        line += cut_mark.substr(0, max_bytes);
    }
    return line;
}

std::string harmless_name(std::string_view name) {
    constexpr std::size_t longest = 64;
    std::string text = printable(name);
    if (text.size() > longest) {
        // The cut must not fall inside a character of UTF-8.
        std::size_t end = longest;
        while ((static_cast<unsigned char>(text[end]) & 0xc0U) == 0x80) {
            --end;
        }
        text.resize(end);
    }
    std::ranges::replace_if(text, [](char c) { return is_among(c, "`<>&@\\"); }, ' ');
    return text;
}

std::string span_text(Duration span) {
    const auto seconds = std::max<std::int64_t>(1, std::chrono::round<std::chrono::seconds>(span).count());
    if (seconds < 120) {
        return fmt::format("{} second{}", seconds, seconds == 1 ? "" : "s");
    }
    return seconds < 7200 ? fmt::format("{} minutes", (seconds + 30) / 60)
                          : fmt::format("{} hours", (seconds + 1800) / 3600);
}

}  // namespace adit::monitor
