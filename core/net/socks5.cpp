// The client's side of a SOCKS5 handshake (RFC 1928 and 1929).
#include "net/connection.hpp"

#include <boost/asio/read.hpp>
#include <boost/asio/write.hpp>

#include <array>
#include <stdexcept>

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

void require(bool condition, const char* problem) {
    if (!condition) {
        throw std::runtime_error{problem};
    }
}

std::string with_length(const std::string& text) {
    require(text.size() <= UINT8_MAX, "its user and password may have at most 255 bytes each");
    return static_cast<char>(text.size()) + text;
}

/// A host name goes to the proxy unresolved, so that no lookup leaks past it.
std::string encoded_address(const std::string& host) {
    error_code is_name;
    const auto address = asio::ip::make_address(host, is_name);
    if (is_name) {
        return char{domain_name} + with_length(host);
    }
    const auto text = [](const auto& bytes) { return std::string(bytes.begin(), bytes.end()); };
    return address.is_v4() ? char{ipv4} + text(address.to_v4().to_bytes())
                           : char{ipv6} + text(address.to_v6().to_bytes());
}

std::string greeting(const Socks5Proxy& proxy) {
    return version +
           with_length(proxy.user.empty() ? std::string{no_login} : std::string{no_login, user_and_password});
}

std::string connect_request(const Route& route) {
    const std::string port{static_cast<char>(route.port >> 8), static_cast<char>(route.port & 0xff)};
    return std::string{version, connect_command, 0} + encoded_address(route.host) + port;
}

/// Takes the reply to that request up to the first byte of its address, and says how many bytes follow.
std::size_t rest_of_connect_reply(std::string_view reply) {
    constexpr std::array refusals{"general failure",       "not allowed by its rules",  "network unreachable",
                                  "host unreachable",      "connection refused",        "timed out",
                                  "command not supported", "address type not supported"};
    if (const std::size_t code = static_cast<unsigned char>(reply[1]); code != 0) {
        throw std::runtime_error{std::string{"it could not reach the pool: "} +
                                 (code <= refusals.size() ? refusals.at(code - 1) : "unknown error")};
    }
    if (reply[3] == domain_name) {
        return static_cast<unsigned char>(reply[4]) + port_bytes;
    }
    require(reply[3] == ipv4 || reply[3] == ipv6, "its reply is not SOCKS5");
    return (reply[3] == ipv4 ? ipv4_bytes : ipv6_bytes) - 1 + port_bytes;
}

awaitable<std::string> ask(tcp::socket& socket, std::string request, std::size_t reply_bytes) {
    std::string reply(reply_bytes, '\0');
    co_await asio::async_write(socket, asio::buffer(request), use_awaitable);
    co_await asio::async_read(socket, asio::buffer(reply), use_awaitable);
    co_return reply;
}

}  // namespace

awaitable<void> open_socks5_tunnel(tcp::socket& socket, const Route& route) {
    const Socks5Proxy& proxy = *route.proxy;
    const std::string method = co_await ask(socket, greeting(proxy), 2);
    require(method[0] == version, "its reply is not SOCKS5");
    if (method[1] != no_login) {
        require(method[1] == user_and_password && !proxy.user.empty(),
                "it needs a login of a kind that was not given");
        const std::string login = login_version + with_length(proxy.user) + with_length(proxy.password);
        const std::string verdict = co_await ask(socket, login, 2);
        require(verdict[1] == 0, "it refused the user and password");
    }
    const std::string reply = co_await ask(socket, connect_request(route), 5);
    std::string unused_address(rest_of_connect_reply(reply), '\0');
    co_await asio::async_read(socket, asio::buffer(unused_address), use_awaitable);
}

}  // namespace adit::net
