#include "base/hash.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

namespace adit {
namespace {

template <class Number>
bool parse_digits(std::string_view digits, Number& number) noexcept {
    const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, 16);
    return error == std::errc{} && stop == digits.data() + digits.size();
}

}  // namespace

std::string to_hex(std::span<const std::uint8_t> bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string hex;
    hex.reserve(2 * bytes.size());
    for (const std::uint8_t byte : bytes) {
        hex += digits[byte / 16];
        hex += digits[byte % 16];
    }
    return hex;
}

std::string nonce_to_hex(std::uint64_t nonce) {
    auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof nonce>>(nonce);
    std::ranges::reverse(bytes);
    return to_hex(bytes);
}

std::string_view without_hex_prefix(std::string_view hex) noexcept {
    return hex.starts_with("0x") || hex.starts_with("0X") ? hex.substr(2) : hex;
}

std::optional<Hash256> parse_hash(std::string_view hex) {
    const std::string_view digits = without_hex_prefix(hex);
    Hash256 hash{};
    if (digits.size() != 2 * hash.size()) {
        return std::nullopt;
    }
    for (std::size_t i = 0; i < hash.size(); ++i) {
        if (!parse_digits(digits.substr(2 * i, 2), hash[i])) {
            return std::nullopt;
        }
    }
    return hash;
}

std::optional<std::uint64_t> parse_hex_number(std::string_view hex) {
    const std::string_view digits = without_hex_prefix(hex);
    std::uint64_t number = 0;
    if (digits.size() > 2 * sizeof number || !parse_digits(digits, number)) {
        return std::nullopt;
    }
    return number;
}

}  // namespace adit
