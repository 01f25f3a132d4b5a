#include "net/socks5.hpp"

#include <arpa/inet.h>

#include <array>

namespace adit::net {
namespace {

constexpr char version = 5;
constexpr char login_version = 1;
constexpr char connect_command = 1;
enum Method : char { no_login = 0, user_and_password = 2 };
enum AddressType : char { ipv4 = 1, domain_name = 3, ipv6 = 4 };
constexpr std::size_t ipv4_bytes = 4;
constexpr std::size_t ipv6_bytes = 16;
constexpr std::size_t port_bytes = 2;

std::string with_length(const std::string& text) {
    if (text.size() > UINT8_MAX) {
        throw Socks5Error{"its user and password may have at most 255 bytes each"};
    }
    return static_cast<char>(text.size()) + text;
}

std::string encoded_address(const std::string& host) {
    std::array<char, ipv6_bytes> bytes{};
    if (inet_pton(AF_INET, host.c_str(), bytes.data()) == 1) {
        return char{ipv4} + std::string{bytes.data(), ipv4_bytes};
    }
    if (inet_pton(AF_INET6, host.c_str(), bytes.data()) == 1) {
        return char{ipv6} + std::string{bytes.data(), ipv6_bytes};
    }
    return char{domain_name} + with_length(host);
}

/// Takes a reply up to the first byte of its address, and says how many bytes follow.
std::size_t rest_of_connection_reply(std::string_view reply) {
    constexpr std::array refusals{"general failure",       "not allowed by its rules",  "network unreachable",
                                  "host unreachable",      "connection refused",        "timed out",
                                  "command not supported", "address type not supported"};
    if (const std::size_t code = static_cast<unsigned char>(reply[1]); code != 0) {
        throw Socks5Error{std::string{"it could not reach the pool: "} +
                          (code <= refusals.size() ? refusals.at(code - 1) : "unknown error")};
    }
    switch (reply[3]) {
        case ipv4:
            return ipv4_bytes - 1 + port_bytes;
        case ipv6:
            return ipv6_bytes - 1 + port_bytes;
        case domain_name:
            return static_cast<unsigned char>(reply[4]) + port_bytes;
        default:
            throw Socks5Error{"its reply is not SOCKS5"};
    }
}

}  // namespace

Socks5Handshake::Socks5Handshake(Socks5Proxy proxy, std::string host, std::uint16_t port)
    : proxy_{std::move(proxy)}, host_{std::move(host)}, port_{port} {}

Socks5Handshake::Step Socks5Handshake::first() const {
    const auto methods =
        proxy_.user.empty() ? std::string{no_login} : std::string{no_login, user_and_password};
    return {version + with_length(methods), 2};
}

Socks5Handshake::Step Socks5Handshake::next(std::string_view reply) {
    switch (awaiting_) {
        case Awaiting::method:
            return after_method(reply);
        case Awaiting::login:
            if (reply[1] != 0) {
                throw Socks5Error{"it refused the user and password"};
            }
            return request_connection();
        case Awaiting::connection:
            awaiting_ = Awaiting::address;
            return {{}, rest_of_connection_reply(reply)};
        case Awaiting::address:
            break;
    }
    return {};
}

Socks5Handshake::Step Socks5Handshake::after_method(std::string_view reply) {
    if (reply[0] != version) {
        throw Socks5Error{"its reply is not SOCKS5"};
    }
    if (reply[1] == no_login) {
        return request_connection();
    }
    if (reply[1] != user_and_password || proxy_.user.empty()) {
        throw Socks5Error{"it needs a login of a kind that was not given"};
    }
    awaiting_ = Awaiting::login;
    return {login_version + with_length(proxy_.user) + with_length(proxy_.password), 2};
}

Socks5Handshake::Step Socks5Handshake::request_connection() {
    awaiting_ = Awaiting::connection;
    const std::string port{static_cast<char>(port_ >> 8), static_cast<char>(port_ & 0xff)};
    return {std::string{version, connect_command, 0} + encoded_address(host_) + port, 5};
}

}  // namespace adit::net
