// A way to exchange bytes with a pool, without Asio in the header.
#pragma once

#include "net/event_loop.hpp"
#include "pools/url.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace adit::net {

class TlsTrust;

struct Socks5Proxy {
    std::string host;
    std::uint16_t port = 0;
    std::string user;
    std::string password;

    bool operator==(const Socks5Proxy&) const = default;
};

struct Route {
    std::string host;
    std::uint16_t port = 0;
    std::optional<Socks5Proxy> proxy;
    std::shared_ptr<TlsTrust> tls;              ///< null for plain TCP
    std::chrono::milliseconds connect_timeout;  ///< for the lookup, the proxy and TLS together
};

/// None is called from within a call to the channel or after its destruction, and each may destroy it.
struct ChannelHandlers {
    std::function<void()> on_open;
    std::function<void(std::string_view bytes)> on_data;
    std::function<void(const std::string& reason)> on_close;  ///< the last call, whether or not it opened
};

/// Destroying it closes it.
class Channel {
public:
    virtual ~Channel() = default;

    /// Only after on_open. A peer that leaves too much unread loses the connection.
    virtual void send(std::string_view bytes) = 0;

    /// How many of the last lines given to send() have certainly not left this machine.
    virtual std::size_t unwritten_lines() const = 0;
};

/// The way to the pools. A simulation brings its own.
class Network {
public:
    virtual ~Network() = default;
    virtual Clock& clock() = 0;
    virtual std::unique_ptr<Channel> open_stream(Route route, ChannelHandlers handlers) = 0;
};

/// TCP, through the proxy and TLS if the route has them.
class SocketNetwork final : public Network {
public:
    explicit SocketNetwork(EventLoop& loop) : loop_{loop} {}

    Clock& clock() override { return loop_; }
    std::unique_ptr<Channel> open_stream(Route route, ChannelHandlers handlers) override;

private:
    EventLoop& loop_;
};

/// Posts each line that is sent to the URL's path, one at a time, and gives each response's body as a line.
std::unique_ptr<Channel> open_http(Network& network, Route route, const pools::PoolUrl& url,
                                   ChannelHandlers handlers);

}  // namespace adit::net
