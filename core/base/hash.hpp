// Hashes, and their hex as pools and users write it. The parsers take either letter case and an optional 0x.
// The writers give lower case with no prefix.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace adit {

using Hash256 = std::array<std::uint8_t, 32>;
using Hash512 = std::array<std::uint8_t, 64>;

std::string to_hex(std::span<const std::uint8_t> bytes);

/// Gives all 16 digits.
std::string nonce_to_hex(std::uint64_t nonce);

std::string_view without_hex_prefix(std::string_view hex) noexcept;

/// Takes any even number of digits.
std::optional<std::vector<std::uint8_t>> parse_hex_bytes(std::string_view hex);

/// Takes exactly 64 digits.
std::optional<Hash256> parse_hash(std::string_view hex);

/// Takes 1 to 16 digits.
std::optional<std::uint64_t> parse_hex_number(std::string_view hex);

}  // namespace adit
