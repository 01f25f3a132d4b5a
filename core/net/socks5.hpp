// The client's side of a SOCKS5 handshake (RFC 1928 and 1929), without a socket.
#pragma once

#include "net/channel.hpp"

#include <stdexcept>
#include <string>
#include <string_view>

namespace adit::net {

class Socks5Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A host name goes to the proxy unresolved, so that no lookup leaks past it.
class Socks5Handshake {
public:
    /// Write `send`, which may be empty, then read exactly `expect` bytes for next().
    struct Step {
        std::string send;
        std::size_t expect = 0;  ///< zero once the tunnel is open
    };

    Socks5Handshake(Socks5Proxy proxy, std::string host, std::uint16_t port);

    Step first() const;

    /// Throws Socks5Error.
    Step next(std::string_view reply);

private:
    enum class Awaiting { method, login, connection, address };

    Step after_method(std::string_view reply);
    Step request_connection();

    Socks5Proxy proxy_;
    std::string host_;
    std::uint16_t port_;
    Awaiting awaiting_ = Awaiting::method;
};

}  // namespace adit::net
