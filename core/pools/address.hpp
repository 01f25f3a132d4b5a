// The forms of coins' addresses. Each function takes one word of letters and digits.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace adit::pools {

// These two hold for a word that is plainly meant as such an address, mistyped or not.
bool looks_like_0x_address(std::string_view word);
bool looks_like_ravencoin_address(std::string_view word);

/// It has 64 hex digits, and no checksum.
bool is_iron_fish_address(std::string_view word);

/// Whether it is in Base58 with a right checksum of Bitcoin's, Ergo's or Zano's kind.
bool is_base58_address(std::string_view word);

/// Says what is wrong with a word that is plainly meant as an address, and the remedy. Any other word may be
/// an account or another coin's address, and has no mistake.
std::optional<std::string> address_mistake(std::string_view word);

}  // namespace adit::pools
