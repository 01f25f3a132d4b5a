#include "stratum/url.hpp"

#include "stratum/text.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <array>

namespace adit::stratum {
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
    Scheme{"http", Protocol::getwork, false, 80},
    Scheme{"getwork", Protocol::getwork, false, 80},
    Scheme{"https", Protocol::getwork, true, 443},
};

/// These are followed by "+" and a transport.
constexpr std::array dialect_schemes{
    Scheme{"stratum", Protocol::classic_first},
    Scheme{"stratum1", Protocol::eth_proxy},
    Scheme{"stratum2", Protocol::ethereum_stratum_1},
    Scheme{"stratum3", Protocol::ethereum_stratum_2},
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
        const auto byte = text[at] == '%' && at + 2 < text.size()
                              ? parse_number<std::uint8_t>(text.substr(at + 1, 2), 16)
                              : std::nullopt;
        decoded += byte ? static_cast<char>(*byte) : text[at];
        at += byte ? 2 : 0;
    }
    if (std::ranges::any_of(decoded, is_control)) {
        throw UrlError{"the pool URL holds a control character"};
    }
    return decoded;
}

std::size_t find_last_unquoted(std::string_view text, char delimiter) {
    auto found = npos;
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        quoted = quoted != (text[at] == '`');
        if (!quoted && text[at] == delimiter) {
            found = at;
        }
    }
    return found;
}

std::string login_field(std::string_view text) {
    std::string unquoted{text};
    std::erase(unquoted, '`');
    return percent_decoded(unquoted);
}

/// As in ethminer, the last colon starts the password and the last dot before that starts the worker.
void read_login(std::string_view text, PoolUrl& url) {
    if (std::ranges::count(text, '`') % 2 != 0) {
        throw UrlError{"the pool URL has a backtick that is not closed: write a literal one as %60"};
    }
    // Otherwise an e-mail address in the path would silently become the host.
    if (url.protocol == Protocol::getwork && find_last_unquoted(text, '/') != npos) {
        throw UrlError{"the pool URL has an @ after a slash: write it as %40, or the slash as %2f"};
    }
    if (const auto colon = find_last_unquoted(text, ':'); colon != npos) {
        url.password = login_field(text.substr(colon + 1));
        text = text.substr(0, colon);
    }
    if (const auto dot = find_last_unquoted(text, '.'); dot != npos) {
        url.worker = login_field(text.substr(dot + 1));
        text = text.substr(0, dot);
    }
    url.user = login_field(text);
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
    in6_addr address{};
    if (inet_pton(AF_INET6, host.c_str(), &address) == 1 ||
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
    if (scheme_end == npos) {
        throw UrlError{"the pool URL has no scheme: write it as stratum://user.worker:password@host:port"};
    }
    PoolUrl url;
    url.scheme = lower_case(text.substr(0, scheme_end));
    const auto scheme = find_scheme(url.scheme);
    url.protocol = scheme.protocol;
    url.tls = scheme.tls;

    text.remove_prefix(scheme_end + separator.size());
    if (const auto at = text.rfind('@'); at != npos) {
        read_login(text.substr(0, at), url);
        text.remove_prefix(at + 1);
    }
    const auto slash = std::min(text.find('/'), text.size());
    read_host_and_port(text.substr(0, slash), scheme.default_port, url);
    read_path(text.substr(slash), url);
    return url;
}

std::string user_and_worker(const PoolUrl& url) {
    return url.worker.empty() ? url.user : url.user + "." + url.worker;
}

std::string authority(std::string_view host, std::uint16_t port) {
    const std::string name{host};
    return (host.find(':') == npos ? name : "[" + name + "]") + ":" + std::to_string(port);
}

std::string display_name(const PoolUrl& url) {
    return url.scheme + "://" + authority(url.host, url.port);
}

}  // namespace adit::stratum
