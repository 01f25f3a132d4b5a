// Pool addresses in ethminer's syntax: scheme://user[.worker][:password]@host:port[/path]
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace adit::pools {

/// What a URL's scheme says about the dialect.
enum class Protocol {
    detect,         ///< stratum://
    classic_first,  ///< stratum+tcp:// is used for any dialect, so it detects too, but tries classic early.
    eth_proxy,
    ethereum_stratum_1,
    ethereum_stratum_2,
    getwork,
};

struct PoolUrl {
    std::string scheme;  ///< In lower case.
    Protocol protocol = Protocol::detect;
    bool tls = false;
    std::string user;
    std::string worker;
    std::string password;
    std::string host;  ///< An IPv6 address has no brackets.
    std::uint16_t port = 0;
    std::string path;  ///< It starts with a slash. Its %xx escapes are decoded, except for getwork.

    bool operator==(const PoolUrl&) const = default;
};

/// Its message never quotes the URL, which may hold a password.
class UrlError : public std::invalid_argument {
public:
    using std::invalid_argument::invalid_argument;
};

/// A bare host:port means stratum://. Throws UrlError.
PoolUrl parse_pool_url(std::string_view text);

/// Parses [user[:password]@]host:port, with the escapes of a pool URL. Throws UrlError.
PoolUrl parse_proxy_address(std::string_view text);

/// Parses a host name or IP address into the form of PoolUrl::host. Returns nothing if the text is neither.
std::optional<std::string> parse_host(std::string_view text);

/// Changes the scheme to the one that has the same dialect over TLS.
void turn_on_tls(PoolUrl& url);

/// Returns user.worker, or the user alone.
std::string user_and_worker(const PoolUrl& url);

/// Returns scheme://host:port, which is safe to log.
std::string display_name(const PoolUrl& url);

/// Returns scheme://host:port/path. A node's path may hold an access key.
std::string without_login(const PoolUrl& url);

}  // namespace adit::pools
