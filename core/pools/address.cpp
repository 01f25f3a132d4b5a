#include "pools/address.hpp"

#include "algorithms/autolykos/blake2b.hpp"
#include "algorithms/keccak.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

#include <fmt/core.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace adit::pools {
namespace {

using Mistake = std::optional<std::string>;
using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

constexpr std::size_t address_digits = 40;
constexpr std::size_t iron_fish_digits = 64;
constexpr std::size_t bitcoin_style_length = 34;
constexpr std::size_t longest_address = 1024;
constexpr std::string_view base58_digits = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";

bool is_hex_digit(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}

std::string mistyped(std::string_view fault) {
    return fmt::format("the wallet address {}: copy it again from your wallet", fault);
}

std::string wrong_length(std::size_t has, std::size_t needs) {
    return mistyped(fmt::format("has {} characters and needs {}", has, needs));
}

/// EIP-55: a letter is a capital where the hash of the lower-case address has a digit of 8 or more.
bool has_eip55_checksum(std::string_view digits) {
    const auto lowered = lower_case(digits);
    const auto hash = to_hex(algorithms::keccak256(bytes_of(lowered)));
    for (std::size_t at = 0; at < digits.size(); ++at) {
        if (!is_digit(digits[at]) && is_upper(digits[at]) != (hash[at] >= '8')) {
            return false;
        }
    }
    return true;
}

Mistake mistake_in_0x_address(std::string_view word) {
    const auto digits = without_hex_prefix(word);
    if (digits.size() != address_digits) {
        return mistyped(
            fmt::format("has {} characters after 0x and needs {}", digits.size(), address_digits));
    }
    if (!std::ranges::all_of(digits, is_hex_digit)) {
        return mistyped("has a character that is not a hex digit");
    }
    const bool has_checksum = std::ranges::any_of(digits, is_upper) && std::ranges::any_of(digits, is_lower);
    if (has_checksum && !has_eip55_checksum(digits)) {
        return mistyped("fails its EIP-55 checksum, so a character is wrong");
    }
    return std::nullopt;
}

/// Other coins have hex addresses of 56, 58, 66 and 68 digits.
Mistake mistake_in_iron_fish_address(std::string_view word) {
    const auto foreign = std::ranges::count_if(word, std::not_fn(is_hex_digit));
    if (word.size() < iron_fish_digits - 3 || word.size() > iron_fish_digits + 1 || foreign > 1) {
        return std::nullopt;
    }
    if (word.size() != iron_fish_digits) {
        return wrong_length(word.size(), iron_fish_digits);
    }
    return foreign == 0 ? Mistake{} : mistyped("has a character that is not a hex digit");
}

/// Reads the digits as one number, and gives at least so many bytes. It gives none for a wrong digit.
Bytes from_base58(std::string_view digits, std::size_t least_bytes = 0) {
    Bytes bytes(least_bytes);
    for (const char c : digits) {
        auto carry = base58_digits.find(c);
        if (carry == std::string_view::npos) {
            return {};
        }
        for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte, carry >>= 8U) {
            carry += *byte * base58_digits.size();
            *byte = static_cast<std::uint8_t>(carry);
        }
        if (carry != 0) {
            bytes.insert(bytes.begin(), static_cast<std::uint8_t>(carry));
        }
    }
    return bytes;
}

/// Zano, like Monero, writes each 8 bytes as 11 digits.
Bytes from_base58_blocks(std::string_view digits) {
    Bytes bytes;
    for (std::size_t at = 0; at < digits.size(); at += 11) {
        const auto block = digits.substr(at, 11);
        const auto size = block.size() * 8 / 11;
        const auto decoded = from_base58(block, size);
        if (size == 0 || decoded.size() != size) {
            return {};
        }
        bytes.insert(bytes.end(), decoded.begin(), decoded.end());
    }
    return bytes;
}

Hash256 double_sha256(ByteView bytes) {
    Hash256 once{};
    Hash256 twice{};
    SHA256(bytes.data(), bytes.size(), once.data());
    SHA256(once.data(), once.size(), twice.data());
    return twice;
}

/// Whether the last 4 bytes are the start of the hash of the others.
template <typename Hash>
bool ends_in_checksum(ByteView bytes, Hash hash) {
    constexpr std::size_t size = 4;
    if (bytes.size() <= size) {
        return false;
    }
    const Hash256 expected = hash(bytes.first(bytes.size() - size));
    return std::ranges::equal(bytes.last(size), std::span{expected}.first(size));
}

/// An address has about ten such pairs in 34 characters, and an account name made of words has next to none.
int count_odd_pairs(std::string_view word) {
    int pairs = 0;
    for (std::size_t at = 1; at < word.size(); ++at) {
        const bool capitals = is_upper(word[at - 1]) && is_upper(word[at]);
        pairs += capitals || (is_digit(word[at - 1]) && !is_digit(word[at])) ? 1 : 0;
    }
    return pairs;
}

std::ptrdiff_t count_outside_base58(std::string_view word) {
    return std::ranges::count_if(word,
                                 [](char c) { return base58_digits.find(c) == std::string_view::npos; });
}

/// How a coin's addresses start, how long they are, and how far from that a mistyped one may be.
struct Base58Form {
    std::string_view start;
    std::size_t length;
    std::size_t slack = 1;

    bool fits(std::string_view word) const {
        return word.starts_with(start) && word.size() + slack >= length && word.size() <= length + slack &&
               count_outside_base58(word) <= 1 && std::ranges::any_of(word, is_lower);
    }
};

constexpr Base58Form ravencoin{"R", bitcoin_style_length, 4};

/// The slack is small, since other coins and NiceHash have longer addresses that start in the same way.
constexpr std::array other_forms{
    Base58Form{"a", bitcoin_style_length},  // Firo
    Base58Form{"E", bitcoin_style_length},  // Evrmore
    Base58Form{"G", bitcoin_style_length},  // Neoxa
    Base58Form{"M", bitcoin_style_length},  // Meowcoin
    Base58Form{"N", bitcoin_style_length},  // Neurai
    Base58Form{"T", bitcoin_style_length},  // Telestai
    Base58Form{"9", 51},                    // Ergo
    Base58Form{"Zx", 97, 8},                // Zano
};

std::optional<Base58Form> base58_form_of(std::string_view word) {
    if (looks_like_ravencoin_address(word)) {
        return ravencoin;
    }
    const auto* form =
        std::ranges::find_if(other_forms, [word](const auto& each) { return each.fits(word); });
    return form != other_forms.end() && count_odd_pairs(word) >= 4 ? std::optional{*form} : std::nullopt;
}

}  // namespace

bool looks_like_0x_address(std::string_view word) {
    // Flow's addresses have 16 digits. Those of Sui, Aptos and Starknet have 64, less any leading zeros.
    const auto digits = without_hex_prefix(word);
    const bool of_another_coin = digits.size() <= 16 || (digits.size() >= 62 && digits.size() <= 64);
    return digits.size() < word.size() && !of_another_coin &&
           std::ranges::count_if(digits, std::not_fn(is_hex_digit)) <= 2;
}

bool looks_like_ravencoin_address(std::string_view word) {
    return ravencoin.fits(word) &&
           (count_odd_pairs(word) >= 4 ||
            (word.size() == ravencoin.length && count_outside_base58(word) == 0 && !is_lower(word[1])));
}

bool is_iron_fish_address(std::string_view word) {
    return word.size() == iron_fish_digits && std::ranges::all_of(word, is_hex_digit);
}

bool is_base58_address(std::string_view word) {
    if (word.size() > longest_address) {
        return false;
    }
    const auto bytes = from_base58(word);
    return ends_in_checksum(bytes, double_sha256) ||
           (bytes.size() <= algorithms::blake2b_block_bytes &&
            ends_in_checksum(bytes, algorithms::blake2b256)) ||
           ends_in_checksum(from_base58_blocks(word),
                            [](ByteView all) { return algorithms::keccak256(all); });
}

Mistake address_mistake(std::string_view word) {
    if (looks_like_0x_address(word)) {
        return mistake_in_0x_address(word);
    }
    const auto form = base58_form_of(word);
    if (!form) {
        return mistake_in_iron_fish_address(word);
    }
    if (is_base58_address(word)) {
        return std::nullopt;
    }
    if (word.size() != form->length) {
        return wrong_length(word.size(), form->length);
    }
    return mistyped("fails its checksum, so a character is wrong");
}

}  // namespace adit::pools
