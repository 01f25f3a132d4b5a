#include "pools/url.hpp"

#include "base/text.hpp"
#include "net/host.hpp"
#include "pools/address.hpp"
#include "pools/wallet.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace adit::pools {
namespace {

constexpr std::size_t max_url_bytes = 2048;
constexpr std::size_t max_host_bytes = 253;
constexpr auto npos = std::string_view::npos;

struct Scheme {
    std::string_view name;
    Protocol protocol;
    bool tls = false;
    std::uint16_t default_port = 0;
};

constexpr std::array plain_schemes{
    Scheme{"stratum", Protocol::detect},
    Scheme{"stratums", Protocol::detect, true},
    Scheme{"stratumss", Protocol::detect, true},
    Scheme{"tcp", Protocol::detect},
    Scheme{"ssl", Protocol::detect, true},
    Scheme{"tls", Protocol::detect, true},
    Scheme{"stratum+http", Protocol::getwork, false, 80},
    Scheme{"http", Protocol::getwork, false, 80},
    Scheme{"getwork", Protocol::getwork, false, 80},
    Scheme{"https", Protocol::getwork, true, 443},
};

/// These are followed by "+" and a transport.
constexpr std::array dialect_schemes{
    Scheme{"stratum", Protocol::classic_first},       Scheme{"stratum1", Protocol::eth_proxy},
    Scheme{"stratum2", Protocol::ethereum_stratum_1}, Scheme{"stratum3", Protocol::ethereum_stratum_2},
    Scheme{"ethproxy", Protocol::eth_proxy},          Scheme{"ethstratum", Protocol::ethereum_stratum_1},
    Scheme{"nicehash", Protocol::ethereum_stratum_1},
};

Scheme find_scheme(std::string_view name) {
    if (const auto* plain = std::ranges::find(plain_schemes, name, &Scheme::name);
        plain != plain_schemes.end()) {
        return *plain;
    }
    const auto plus = name.find('+');
    const auto transport = plus == npos ? std::string_view{} : name.substr(plus + 1);
    const bool tls = transport == "tls" || transport == "tls12" || transport == "ssl";
    const auto* dialect = std::ranges::find(dialect_schemes, name.substr(0, plus), &Scheme::name);
    if (dialect == dialect_schemes.end() || (!tls && transport != "tcp")) {
        throw UrlError{
            "the pool URL has an unknown scheme: use stratum://, stratums://, http://, https://, or one of "
            "stratum, stratum1, stratum2 and stratum3 followed by +tcp:// or +tls://"};
    }
    return {name, dialect->protocol, tls};
}

/// A percent sign that two hex digits do not follow stands for itself.
std::string percent_decoded(std::string_view text) {
    std::string decoded;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto byte = escaped_byte(text.substr(at), "%");
        decoded += byte.value_or(text[at]);
        at += byte ? 2 : 0;
    }
    if (std::ranges::any_of(decoded, is_control)) {
        throw UrlError{"the pool URL holds a control character"};
    }
    return decoded;
}

/// Finds the places of a delimiter outside backticks.
std::vector<std::size_t> find_unquoted(std::string_view text, char delimiter) {
    std::vector<std::size_t> found;
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        quoted = quoted != (text[at] == '`');
        if (!quoted && text[at] == delimiter) {
            found.push_back(at);
        }
    }
    return found;
}

std::string login_field(std::string_view text) {
    std::string unquoted{text};
    std::erase(unquoted, '`');
    return percent_decoded(unquoted);
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, lower_case(word)) != words.end();
}

enum class FirstColon { starts_password, ends_prefix, unclear };

/// Tells user:password from the logins that hold a colon themselves: solo:WALLET,
/// COIN:WALLET.worker#referral, and addresses such as kaspa:qr0l.
FirstColon judge_first_colon(std::string_view before, std::string_view after) {
    constexpr std::size_t longest_prefix = 12;
    constexpr std::size_t shortest_address = 25;
    if (before.size() < 2 || before.size() > longest_prefix ||
        !std::ranges::all_of(before, is_alphanumeric)) {
        return FirstColon::starts_password;
    }
    const bool known = is_one_of(before, {"solo", "bitcoincash", "cfx", "ecash", "kaspa", "nexa"});
    const bool prefix =
        known || (std::ranges::none_of(before, is_lower) && std::ranges::any_of(before, is_upper));
    const auto account = account_of(after);
    const bool address = looks_like_address(account);
    const bool as_long = account.size() >= shortest_address && std::ranges::all_of(account, is_alphanumeric);
    const auto rest = after.substr(account.size());
    const bool has_worker = rest.starts_with('.') || rest.starts_with('#');
    const bool has_referral = has_worker && rest.find('#') != npos;
    if (prefix && (address || is_base58_address(account) || is_placeholder(account) ||
                   (as_long && (known || has_referral)))) {
        return FirstColon::ends_prefix;
    }
    const bool may_be_wallet = address || (prefix ? as_long || has_worker : as_long && has_worker);
    return may_be_wallet ? FirstColon::unclear : FirstColon::starts_password;
}

/// Finds the colon that starts the password. A wrong guess would mine for another account or publish a part
/// of the password, so any doubt is an error.
std::size_t find_stratum_password(std::string_view text) {
    const auto colons = find_unquoted(text, ':');
    if (colons.empty()) {
        return npos;
    }
    const auto second = colons.size() > 1 ? colons[1] : npos;
    const auto first =
        judge_first_colon(text.substr(0, colons[0]), text.substr(0, second).substr(colons[0] + 1));
    const bool quoted_password = colons.size() == 1 && text.substr(colons[0] + 1).starts_with('`');
    if (quoted_password || (colons.size() == 1 && first == FirstColon::starts_password)) {
        return colons[0];
    }
    if (colons.size() == 1 && first == FirstColon::unclear) {
        throw UrlError{
            "the colon in the pool URL's login could start a password or belong to a login such as "
            "COIN:WALLET: write it as %3a if it belongs to the login, or else put the password in backticks"};
    }
    if (colons.size() > 2 || first == FirstColon::starts_password) {
        throw UrlError{
            "the pool URL's login has several colons, so it is unclear where the password starts: write each "
            "colon that is part of the user or the password as %3a"};
    }
    return second;
}

bool is_common_domain_ending(std::string_view label) {
    return label.size() == 2 || is_one_of(label, {"com", "net", "org", "edu", "gov", "info", "example"});
}

/// Whether the last dot of user.rest starts a worker's name. It does not within an e-mail address or in front
/// of one, where a login that is sent in two parts would lose its end.
bool starts_worker(std::string_view user, std::string_view rest) {
    const bool has_referral = user.find(':') != npos && rest.find('#') != npos;
    if (has_referral || rest.find_first_of("/@") != npos) {
        return false;
    }
    const auto at = user.rfind('@');
    if (at == npos || !std::ranges::all_of(lower_case(rest), is_lower)) {
        return true;
    }
    const auto domain = user.substr(at + 1);
    const auto dot = domain.rfind('.');
    return dot == npos ? is_one_of(domain, {"solo"})
                       : is_common_domain_ending(domain.substr(dot + 1)) && !is_common_domain_ending(rest);
}

/// The login of a node or a proxy has no prefix, so there the first colon starts the password.
void read_login(std::string_view text, bool of_stratum, PoolUrl& url) {
    if (std::ranges::count(text, '`') % 2 != 0) {
        throw UrlError{"the pool URL has a backtick that is not closed: write a literal one as %60"};
    }
    // Otherwise an e-mail address in the path would silently become the host.
    if (url.protocol == Protocol::getwork && !find_unquoted(text, '/').empty()) {
        throw UrlError{"the pool URL has an @ after a slash: write it as %40, or the slash as %2f"};
    }
    const auto colons = find_unquoted(text, ':');
    if (const auto colon = of_stratum || colons.empty() ? find_stratum_password(text) : colons[0];
        colon != npos) {
        url.password = login_field(text.substr(colon + 1));
        text = text.substr(0, colon);
    }
    url.user = login_field(text);
    if (const auto dots = find_unquoted(text, '.'); !dots.empty()) {
        auto user = login_field(text.substr(0, dots.back()));
        auto worker = login_field(text.substr(dots.back() + 1));
        // A user who escapes the other dots means this one to be the delimiter.
        const bool escapes = text.find('`') != npos || lower_case(text).find("%2e") != npos;
        if (escapes || starts_worker(user, worker)) {
            url.user = std::move(user);
            url.worker = std::move(worker);
        }
    }
}

void refuse_exit_pool(std::string_view name) {
    if (lower_case(name) == "exit") {
        throw UrlError{
            "ethminer's \"exit\" pool is not supported: Adit never gives up on its pools, so leave it out"};
    }
}

void read_host_and_port(std::string_view text, std::uint16_t default_port, PoolUrl& url) {
    const auto colon = text.ends_with(']') ? npos : text.rfind(':');
    const auto host_text = text.substr(0, colon);
    refuse_exit_pool(host_text);
    if (host_text.empty()) {
        throw UrlError{"the pool URL has no host"};
    }
    if (host_text.find(':') != npos && !host_text.starts_with('[')) {
        throw UrlError{"the pool URL has more than one colon after the login: put an IPv6 address in [ ]"};
    }
    const auto host = parse_host(host_text);
    if (!host) {
        throw UrlError{"the pool URL's host is neither a name nor an IP address"};
    }
    if (colon == npos && default_port == 0) {
        throw UrlError{"the pool URL has no port after the host (an @ in the path must be written as %40)"};
    }
    const auto port = colon == npos ? default_port : parse_number<std::uint16_t>(text.substr(colon + 1));
    if (!port || *port == 0) {
        throw UrlError{"the pool URL's port is not a number from 1 to 65535"};
    }
    url.host = *host;
    url.port = *port;
}

void read_path(std::string_view text, PoolUrl& url) {
    if (text == "/") {
        return;
    }
    url.path = percent_decoded(text);
    if (url.protocol == Protocol::getwork) {
        if (text.find(' ') != npos) {
            throw UrlError{"the pool URL has a space in its path: write it as %20"};
        }
        url.path = text.substr(0, text.find('#'));
    }
}

/// Reads all that follows the scheme.
void read_address(std::string_view text, std::uint16_t default_port, bool of_stratum, PoolUrl& url) {
    if (const auto at = text.rfind('@'); at != npos) {
        read_login(text.substr(0, at), of_stratum, url);
        text.remove_prefix(at + 1);
    }
    // "#xnsub" tells other miners to subscribe to extranonce changes, which Adit does unasked.
    text = text.substr(0, lower_case(text).find("#xnsub"));
    const auto slash = std::min(text.find('/'), text.size());
    read_host_and_port(text.substr(0, slash), default_port, url);
    read_path(text.substr(slash), url);
}

}  // namespace

std::optional<std::string> parse_host(std::string_view text) {
    const bool bracketed = text.starts_with('[') && text.ends_with(']');
    auto host = lower_case(bracketed ? text.substr(1, text.size() - 2) : text);
    const auto is_name_character = [](char c) {
        return is_alphanumeric(c) || c == '.' || c == '-' || c == '_';
    };
    if (host.empty() || host.size() > max_host_bytes || std::ranges::any_of(host, is_control)) {
        return std::nullopt;
    }
    if (net::is_ipv6_address(host) ||
        (!bracketed && !host.starts_with('.') && std::ranges::all_of(host, is_name_character))) {
        return host;
    }
    return std::nullopt;
}

PoolUrl parse_pool_url(std::string_view text) {
    if (text.size() > max_url_bytes) {
        throw UrlError{"the pool URL is longer than " + std::to_string(max_url_bytes) + " bytes"};
    }
    refuse_exit_pool(text);
    const std::string_view separator = "://";
    const auto scheme_end = text.find(separator);
    // With a login, a mistyped scheme would pass for a part of the wallet.
    if (scheme_end == npos && text.find('@') != npos) {
        throw UrlError{"the pool URL has no scheme: write it as stratum://user.worker:password@host:port"};
    }
    PoolUrl url;
    url.scheme = scheme_end == npos ? "stratum" : lower_case(text.substr(0, scheme_end));
    const auto scheme = find_scheme(url.scheme);
    url.protocol = scheme.protocol;
    url.tls = scheme.tls;
    read_address(text.substr(scheme_end == npos ? 0 : scheme_end + separator.size()), scheme.default_port,
                 scheme.protocol != Protocol::getwork, url);
    return url;
}

PoolUrl parse_proxy_address(std::string_view text) {
    PoolUrl url;
    read_address(text, 0, false, url);
    return url;
}

void turn_on_tls(PoolUrl& url) {
    if (url.tls) {
        return;
    }
    url.tls = true;
    if (url.protocol == Protocol::getwork) {
        url.scheme = "https";
    } else {
        const auto plus = url.scheme.find('+');
        url.scheme = plus == npos ? "stratums" : url.scheme.substr(0, plus) + "+ssl";
    }
}

std::string user_and_worker(const PoolUrl& url) {
    return url.worker.empty() ? url.user : url.user + "." + url.worker;
}

std::string display_name(const PoolUrl& url) {
    return url.scheme + "://" + net::authority(url.host, url.port);
}

std::string without_login(const PoolUrl& url) {
    std::string text = display_name(url);
    // A stratum URL holds its path decoded, so it is escaped again.
    for (const char c : url.path) {
        if (c == '@' || (url.protocol != Protocol::getwork && (c == '%' || c == ' ' || c == '#'))) {
            text += "%" + short_hex(static_cast<unsigned char>(c));
        } else {
            text += c;
        }
    }
    return text;
}

}  // namespace adit::pools
