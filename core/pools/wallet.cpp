#include "pools/wallet.hpp"

#include "algorithms/keccak.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

#include <openssl/sha.h>

#include <algorithm>
#include <functional>
#include <regex>

namespace adit::pools {
namespace {

using Mistake = std::optional<std::string>;

constexpr std::size_t address_digits = 40;
constexpr std::size_t ravencoin_length = 34;
constexpr std::string_view base58_digits = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
constexpr const char* copy_again = ": copy it again from your wallet";

bool is_hex_digit(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}

/// Pools let any symbol join an address to a worker or a difficulty.
std::string_view first_word(std::string_view text) {
    return {text.begin(), std::ranges::find_if_not(text, is_alphanumeric)};
}

bool starts_with_0x(std::string_view text) {
    return without_hex_prefix(text).size() < text.size();
}

bool looks_like_0x_address(std::string_view word) {
    // Flow's addresses have 16 digits. Those of Sui, Aptos and Starknet have 64, less any leading zeros.
    const auto digits = without_hex_prefix(word);
    const bool of_another_coin = digits.size() <= 16 || (digits.size() >= 62 && digits.size() <= 64);
    return starts_with_0x(word) && !of_another_coin &&
           std::ranges::count_if(digits, std::not_fn(is_hex_digit)) <= 2;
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
        return "the wallet address has " + std::to_string(digits.size()) + " characters after 0x and needs " +
               std::to_string(address_digits) + copy_again;
    }
    if (!std::ranges::all_of(digits, is_hex_digit)) {
        return std::string{"the wallet address has a character that is not a hex digit"} + copy_again;
    }
    const bool has_checksum = std::ranges::any_of(digits, is_upper) && std::ranges::any_of(digits, is_lower);
    if (has_checksum && !has_eip55_checksum(digits)) {
        return std::string{"the wallet address fails its EIP-55 checksum, so a character is wrong"} +
               copy_again;
    }
    return std::nullopt;
}

bool looks_like_ravencoin_address(std::string_view word) {
    const auto foreign =
        std::ranges::count_if(word, [](char c) { return base58_digits.find(c) == std::string_view::npos; });
    if (!word.starts_with('R') || word.size() < ravencoin_length - 4 || word.size() > ravencoin_length + 4 ||
        foreign > 1 || std::ranges::none_of(word, is_lower)) {
        return false;
    }
    // An address has about ten of these pairs, and an account name made of words has next to none.
    int odd_pairs = 0;
    for (std::size_t at = 1; at < word.size(); ++at) {
        const bool capitals = is_upper(word[at - 1]) && is_upper(word[at]);
        odd_pairs += capitals || (is_digit(word[at - 1]) && !is_digit(word[at])) ? 1 : 0;
    }
    return odd_pairs >= 4 || (word.size() == ravencoin_length && foreign == 0 && !is_lower(word[1]));
}

/// Base58Check: a version byte and a 20-byte hash, then the first 4 bytes of their double SHA-256.
bool has_base58_checksum(std::string_view word) {
    std::array<std::uint8_t, 25> bytes{};
    for (const char c : word) {
        auto carry = base58_digits.find(c);
        if (carry == std::string_view::npos) {
            return false;
        }
        for (auto at = bytes.size(); at-- > 0; carry >>= 8U) {
            carry += bytes[at] * base58_digits.size();
            bytes[at] = static_cast<std::uint8_t>(carry);
        }
    }
    const auto checksum = std::span{bytes}.last<4>();
    Hash256 once{};
    Hash256 twice{};
    SHA256(bytes.data(), bytes.size() - checksum.size(), once.data());
    SHA256(once.data(), once.size(), twice.data());
    return std::ranges::equal(checksum, std::span{twice}.first<4>());
}

Mistake mistake_in_ravencoin_address(std::string_view word) {
    if (word.size() != ravencoin_length) {
        return "the Ravencoin address has " + std::to_string(word.size()) + " characters and needs " +
               std::to_string(ravencoin_length) + copy_again;
    }
    if (!has_base58_checksum(word)) {
        return std::string{"the Ravencoin address fails its checksum, so a character is wrong"} + copy_again;
    }
    return std::nullopt;
}

/// Examples write 0x00...00ab, in full or with the dots.
bool is_placeholder_address(std::string_view login) {
    constexpr std::size_t zeros_that_no_key_gives = 24;
    const auto digits = without_hex_prefix(first_word(login));
    const auto rest = login.substr(first_word(login).size());
    const bool shortened = digits.empty() || rest.starts_with("..") || rest.starts_with("\u2026");
    const bool zeros =
        digits.size() <= address_digits && digits.starts_with(std::string(zeros_that_no_key_gives, '0'));
    return starts_with_0x(login) && (shortened || zeros);
}

Mistake mistake_in_login(std::string_view login) {
    const auto account = account_of(login);
    const auto word = first_word(account);
    if (is_placeholder(account) || is_placeholder_address(login)) {
        return "the wallet is still an example's placeholder: put your own wallet address or pool account "
               "in its place";
    }
    if (looks_like_0x_address(word)) {
        return mistake_in_0x_address(word);
    }
    return looks_like_ravencoin_address(word) ? mistake_in_ravencoin_address(word) : std::nullopt;
}

/// Pools that speak getwork take the wallet from the start of the path, where a node may have an access key.
/// Returns that part only if it is plainly a wallet.
std::string_view wallet_in_path(std::string_view path) {
    const auto account = account_of(path.substr(path.empty() ? 0 : 1));
    const bool about_as_long = account.size() >= address_digits - 2 && account.size() <= address_digits + 6;
    return (about_as_long && looks_like_0x_address(account)) || is_placeholder(account) ? account : "";
}

}  // namespace

std::string_view account_of(std::string_view login) {
    return login.substr(0, login.find_first_of("./#?"));
}

bool looks_like_address(std::string_view account) {
    return looks_like_0x_address(first_word(account)) || looks_like_ravencoin_address(first_word(account));
}

bool is_placeholder(std::string_view account) {
    static const std::regex names_a_wallet{
        R"((0x)?(your|my)?(etc|eth|ethw|rvn|btc|coin|pool)?(wal|wallet|(wallet)?addr(ess)?|account|login|)"
        R"(user(name)?)(here)?)"};
    constexpr std::size_t longest = 40;
    if (account.empty() || account.size() > longest) {
        return false;
    }
    auto letters = lower_case(account);
    std::erase_if(letters, std::not_fn(is_alphanumeric));
    // In small letters, a single word such as "user" may be a real account on a private pool.
    const bool marked = std::ranges::none_of(account, is_lower) || !is_alphanumeric(account.front()) ||
                        letters.starts_with("0x") || letters.starts_with("your") ||
                        letters.find("walletaddr") != std::string::npos;
    const bool in_brackets =
        (account.starts_with('<') && account.ends_with('>')) || account.starts_with("${");
    return in_brackets || (marked && std::regex_match(letters, names_a_wallet));
}

Mistake wallet_mistake(const PoolUrl& url) {
    if (url.protocol == Protocol::getwork) {
        return mistake_in_login(wallet_in_path(url.path));
    }
    const auto whole = user_and_worker(url);
    std::string_view login = whole;
    // The wallet follows any prefix, as in solo:WALLET and COIN:WALLET.
    if (const auto colon = account_of(login).rfind(':');
        colon != std::string_view::npos && !starts_with_0x(login)) {
        login.remove_prefix(colon + 1);
    }
    if (!url.user.empty() && account_of(login).empty()) {
        return "the login has no wallet: put your wallet address or pool account before the worker's name";
    }
    return mistake_in_login(login);
}

std::string describe_login(const PoolUrl& url) {
    if (url.protocol != Protocol::getwork) {
        const auto login = user_and_worker(url) + url.path;
        return login.empty() ? "logged in with an empty user, so the pool decides who is paid"
                             : "logged in as " + login;
    }
    if (const auto wallet = wallet_in_path(url.path); !wallet.empty()) {
        return "mining for " + std::string{wallet};
    }
    const auto who =
        url.password.empty() || url.user.empty() ? "" : "logged in as " + user_and_worker(url) + "; ";
    return who + (url.path.empty() ? "the server's settings decide who is paid"
                                   : "the server's settings or the URL's path decide who is paid");
}

}  // namespace adit::pools
