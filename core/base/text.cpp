// Plugins link this file, so it does without fmt, which is a shared library.
#include "base/text.hpp"

#include "base/hash.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/join.hpp>
#include <boost/nowide/utf/utf.hpp>

#include <algorithm>

namespace adit {

std::string lower_case(std::string_view text) {
    return boost::algorithm::to_lower_copy(std::string(text), std::locale::classic());
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string joined(const std::vector<std::string>& words, std::string_view separator) {
    return boost::algorithm::join(words, separator);
}

std::string printable(std::string_view text) {
    namespace utf = boost::nowide::utf;
    std::string plain;
    for (const auto* next = text.begin(); next != text.end();) {
        const auto* const first = next;
        const utf::code_point character = utf::utf_traits<char>::decode(next, text.end());
        const bool is_control = character < 0x20 || (character >= 0x7f && character < 0xa0);
        if (is_control || !utf::is_valid_codepoint(character)) {
            plain += "\\x" + to_hex(bytes_of({first, 1}));
            next = first + 1;
        } else {
            plain.append(first, next);
        }
    }
    return plain;
}

}  // namespace adit
