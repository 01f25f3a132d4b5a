#include "rig/text.hpp"

#include <algorithm>

namespace adit::rig {

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string joined(const std::vector<std::string>& words) {
    std::string result;
    for (const std::string& word : words) {
        result += (result.empty() ? "" : ", ") + word;
    }
    return result;
}

std::string quoted_word(std::string_view text) {
    constexpr std::size_t longest = 40;
    const auto in_word = [](char c) { return is_alphanumeric(c) || c == '_' || c == '-' || c == '.'; };
    const std::string_view start = text.substr(0, longest);
    const std::string word(start.begin(), std::ranges::find_if_not(start, in_word));
    if (word.size() == text.size()) {
        return "'" + word + "'";
    }
    const bool look_alike = static_cast<unsigned char>(text[word.size()]) >= 0x80;
    return "'" + word + "...'" + (look_alike ? " (with a character that is not ASCII)" : "");
}

}  // namespace adit::rig
