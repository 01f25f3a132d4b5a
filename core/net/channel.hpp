// Outgoing connections: TCP, and over it SOCKS5, TLS and HTTP where the route asks for them.
#pragma once

#include "net/event_loop.hpp"

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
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

/// Makes a channel speak JSON-RPC over HTTP. Each line that is sent becomes one POST, one at a time, and the
/// body of each response arrives as one line.
struct HttpPosts {
    std::string path;
    std::map<std::string, std::string> headers;  ///< Host and Content-Length are added to these.
    /// A server may close a kept connection just as a request is on its way. This says whether the line may
    /// then be sent again, although it may have arrived. If not, the channel closes.
    std::function<bool(std::string_view line)> may_repeat;
};

/// Says where to connect, and how.
struct Route {
    std::string host;
    std::uint16_t port = 0;
    std::optional<Socks5Proxy> proxy;
    std::shared_ptr<TlsTrust> tls;                ///< Null for plain TCP.
    std::chrono::milliseconds connect_timeout{};  ///< It covers the lookup, the proxy and TLS together.
    std::optional<HttpPosts> http;
};

/// No handler is called from within a call to the channel, or after its destruction. Each may destroy it.
struct ChannelHandlers {
    std::function<void()> on_open;
    std::function<void(std::string_view bytes)> on_data;
    /// This is the last call, whether or not the channel has opened.
    std::function<void(const std::string& reason)> on_close;
};

/// Exchanges bytes with one peer. Destroying the channel closes it.
class Channel {
public:
    virtual ~Channel() = default;

    /// Queues bytes to be sent. Call it only after on_open. A peer that leaves too much unread is dropped.
    virtual void send(std::string_view bytes) = 0;

    /// Counts how many of the last lines given to send() have certainly not left this machine.
    virtual std::size_t unwritten_lines() const = 0;
};

/// Opens channels. A simulation brings its own network.
class Network {
public:
    virtual ~Network() = default;
    virtual Clock& clock() = 0;
    virtual std::unique_ptr<Channel> open_stream(Route route, ChannelHandlers handlers) = 0;
};

/// The real network.
class SocketNetwork final : public Network {
public:
    explicit SocketNetwork(EventLoop& loop) : loop_{loop} {}

    Clock& clock() override { return loop_; }
    std::unique_ptr<Channel> open_stream(Route route, ChannelHandlers handlers) override;

private:
    EventLoop& loop_;
};

}  // namespace adit::net
