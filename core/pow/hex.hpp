// Hex as pools and users write it. Readers take either case and an optional 0x; writers give bare lower case.
#pragma once

#include "pow/hash.hpp"

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace adit::pow {

std::string to_hex(std::span<const std::uint8_t> bytes);

/// 16 digits.
std::string nonce_to_hex(std::uint64_t nonce);

std::string_view without_hex_prefix(std::string_view hex) noexcept;

/// Exactly 64 digits.
std::optional<Hash256> parse_hash(std::string_view hex);

/// 1 to 16 digits.
std::optional<std::uint64_t> parse_hex_number(std::string_view hex);

}  // namespace adit::pow
