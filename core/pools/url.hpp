// Pool addresses in ethminer's syntax: scheme://user[.worker][:password]@host:port[/path]
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace adit::pools {

enum class Protocol {
    detect,         ///< stratum://
    classic_first,  ///< stratum+tcp://, given for any dialect: detected, with classic before EthereumStratum
    eth_proxy,
    ethereum_stratum_1,
    ethereum_stratum_2,
    getwork,
};

struct PoolUrl {
    std::string scheme;  ///< in lower case
    Protocol protocol = Protocol::detect;
    bool tls = false;
    std::string user;
    std::string worker;
    std::string password;
    std::string host;  ///< an IPv6 address has no brackets
    std::uint16_t port = 0;
    std::string path;  ///< with its slash; for getwork as it was written, else with %xx decoded

    bool operator==(const PoolUrl&) const = default;
};

/// Its message never quotes the URL, which may hold a password.
class UrlError : public std::invalid_argument {
public:
    using std::invalid_argument::invalid_argument;
};

/// Throws UrlError.
PoolUrl parse_pool_url(std::string_view text);

/// [user[:password]@]host:port, with the escapes of a pool URL. Throws UrlError.
PoolUrl parse_proxy_address(std::string_view text);

/// A host name or IP address in the form of PoolUrl::host. Empty if the text is neither.
std::optional<std::string> parse_host(std::string_view text);

/// user.worker, or the user alone.
std::string user_and_worker(const PoolUrl& url);

/// host:port, with brackets around an IPv6 address.
std::string authority(std::string_view host, std::uint16_t port);

/// scheme://host:port, which is safe to log.
std::string display_name(const PoolUrl& url);

}  // namespace adit::pools
