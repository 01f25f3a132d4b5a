// The socket beneath a real channel. No other folder includes this header.
#pragma once

#include "net/channel.hpp"
#include "net/coroutines.hpp"
#include "net/host.hpp"

#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/http/string_body.hpp>

#include <vector>

namespace adit::net {

/// Opens a route, and is then a stream that Asio and Beast can read and write. A subclass decides what is
/// sent over it. Pending operations keep it alive, so users hold it through channel_of().
class Connection : public Channel, public std::enable_shared_from_this<Connection> {
public:
    using executor_type = tcp::socket::executor_type;

    Connection(EventLoop& loop, Route route, ChannelHandlers handlers);

    /// Closes the connection for good. No handler is called afterwards.
    void close();

    executor_type get_executor() { return socket_.get_executor(); }

    template <typename Buffers, typename Token>
    auto async_read_some(const Buffers& buffers, Token&& token) {
        return tls_ ? tls_->async_read_some(buffers, std::forward<Token>(token))
                    : socket_.async_read_some(buffers, std::forward<Token>(token));
    }

    template <typename Buffers, typename Token>
    auto async_write_some(const Buffers& buffers, Token&& token) {
        return tls_ ? tls_->async_write_some(buffers, std::forward<Token>(token))
                    : socket_.async_write_some(buffers, std::forward<Token>(token));
    }

protected:
    /// Connects along the route, and calls on_open the first time. If it cannot, it calls fail().
    awaitable<void> open();
    /// Closes the connection and calls on_close, unless it is closed already.
    void fail(const std::string& reason);
    /// Closes only the socket, which ends its pending operations. open() may be called again.
    void close_socket();
    bool is_closed() const { return is_closed_; }
    static std::string describe(const error_code& error);

    EventLoop& loop_;
    Route route_;
    ChannelHandlers handlers_;
    tcp::socket socket_;

private:
    awaitable<std::vector<std::string>> look_up(std::string host);
    awaitable<void> connect(Time deadline);
    awaitable<void> start_tls();

    std::optional<asio::ssl::stream<tcp::socket&>> tls_;
    std::optional<HostLookup> lookup_;
    asio::steady_timer lookup_wait_;  ///< It never expires, and is cancelled to end the wait.
    Timer open_timer_;
    std::string stage_;  ///< The step of open() that is under way, for messages.
    bool is_closed_ = false;
};

/// Wraps a connection in a channel whose destruction closes it.
std::unique_ptr<Channel> channel_of(std::shared_ptr<Connection> connection);

/// This counts headers, chunk framing and trailers too.
inline constexpr std::size_t max_http_response_bytes = 64 * 1024;

/// Makes an HTTP/1.1 POST to the route's host. Host and Content-Length are added to the headers.
http::request<http::string_body> http_post(const Route& route, const std::string& path,
                                           const std::map<std::string, std::string>& headers,
                                           const std::string& body);

/// Opens a route that has `http`.
std::unique_ptr<Channel> open_http(EventLoop& loop, Route route, ChannelHandlers handlers);

/// Makes a channel of a socket that a server has accepted. It does not call on_open.
std::unique_ptr<Channel> adopt_socket(EventLoop& loop, tcp::socket socket, std::size_t max_queued_bytes,
                                      ChannelHandlers handlers);

/// Asks the SOCKS5 proxy at the other end of the socket for a tunnel to the route's host. Throws
/// std::runtime_error.
awaitable<void> open_socks5_tunnel(tcp::socket& socket, const Route& route);

}  // namespace adit::net
