#include "base/hash.hpp"

#include "base/text.hpp"

#include <boost/algorithm/hex.hpp>

#include <algorithm>
#include <bit>

namespace adit {

std::string to_hex(std::span<const std::uint8_t> bytes) {
    std::string hex;
    boost::algorithm::hex_lower(bytes.begin(), bytes.end(), std::back_inserter(hex));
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

std::optional<std::vector<std::uint8_t>> parse_hex_bytes(std::string_view hex) {
    const std::string_view digits = without_hex_prefix(hex);
    if (digits.size() % 2 != 0) {
        return std::nullopt;
    }
    std::vector<std::uint8_t> bytes(digits.size() / 2);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        const auto byte = parse_number<std::uint8_t>(digits.substr(2 * i, 2), 16);
        if (!byte) {
            return std::nullopt;
        }
        bytes[i] = *byte;
    }
    return bytes;
}

std::optional<Hash256> parse_hash(std::string_view hex) {
    const auto bytes = parse_hex_bytes(hex);
    Hash256 hash{};
    if (!bytes || bytes->size() != hash.size()) {
        return std::nullopt;
    }
    std::ranges::copy(*bytes, hash.begin());
    return hash;
}

std::optional<std::uint64_t> parse_hex_number(std::string_view hex) {
    const std::string_view digits = without_hex_prefix(hex);
    return digits.size() <= 2 * sizeof(std::uint64_t) ? parse_number<std::uint64_t>(digits, 16)
                                                      : std::nullopt;
}

}  // namespace adit
