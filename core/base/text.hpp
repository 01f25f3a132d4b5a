// Small operations on text. None depends on the locale.
#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace adit {

/// Changes only ASCII letters.
std::string lower_case(std::string_view text);

inline bool equals_ignoring_case(std::string_view a, std::string_view b) {
    return lower_case(a) == lower_case(b);
}

/// Removes spaces, tabs and line ends from both ends.
std::string_view trimmed(std::string_view text);

std::string joined(const std::vector<std::string>& words, std::string_view separator = ", ");

/// Escapes control characters and broken UTF-8, so that the text stays one harmless line.
std::string printable(std::string_view text);

inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

inline bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

inline bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

inline bool is_alphanumeric(char c) {
    return is_digit(c) || is_lower(c) || is_upper(c);
}

inline std::span<const std::uint8_t> bytes_of(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline bool is_control(char c) {
    return static_cast<unsigned char>(c) < 0x20 || c == 0x7f;
}

/// Gives nothing unless all of the text is one number that fits.
template <typename Number, typename... Base>
std::optional<Number> parse_number(std::string_view text, Base... base) {
    Number number{};
    const auto [stop, error] = std::from_chars(text.begin(), text.end(), number, base...);
    return error == std::errc{} && stop == text.end() ? std::optional{number} : std::nullopt;
}

/// Gives the byte that the text begins with, if that is written as the mark and two hex digits, as in %40.
inline std::optional<char> escaped_byte(std::string_view text, std::string_view mark) {
    const auto byte = text.starts_with(mark) && text.size() >= mark.size() + 2
                          ? parse_number<std::uint8_t>(text.substr(mark.size(), 2), 16)
                          : std::nullopt;
    return byte ? std::optional{static_cast<char>(*byte)} : std::nullopt;
}

/// Gives lower-case hex with no prefix and no leading zero.
inline std::string short_hex(std::uint64_t number) {
    std::array<char, 16> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number, 16).ptr};
}

}  // namespace adit
