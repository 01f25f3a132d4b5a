#include "pools/wallet.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"
#include "pools/address.hpp"

#include <algorithm>
#include <functional>
#include <regex>

namespace adit::pools {
namespace {

using Mistake = std::optional<std::string>;

constexpr std::size_t address_digits = 40;

/// Pools let any symbol join an address to a worker or a difficulty.
std::string_view first_word(std::string_view text) {
    return {text.begin(), std::ranges::find_if_not(text, is_alphanumeric)};
}

bool starts_with_0x(std::string_view text) {
    return without_hex_prefix(text).size() < text.size();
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
    return address_mistake(word);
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
        R"((0x)?(your|my)?(etc|eth|ethw|rvn|btc|ergo?|iron|zano|firo|mewc|evr|tls|xna|neox|quai|octa|)"
        R"(coin|pool)?(wal|wallet|(wallet)?addr(ess)?|account|login|)"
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
