#include "rig_file/text.hpp"

#include <algorithm>

namespace adit::rig_file {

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

}  // namespace adit::rig_file
