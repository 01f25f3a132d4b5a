// A channel that passes bytes through as they are.
#include "net/connection.hpp"

#include <boost/asio/write.hpp>

#include <algorithm>
#include <array>

namespace adit::net {
namespace {

constexpr std::size_t max_bytes_queued_for_server = 256 * 1024;

class StreamConnection final : public Connection {
public:
    using Connection::Connection;

    void adopt(tcp::socket socket, std::size_t max_queued_bytes) {
        socket_ = std::move(socket);
        max_queued_bytes_ = max_queued_bytes;
        os::tune_tcp_socket(socket_.native_handle());
    }

    awaitable<void> open_and_read() {
        co_await open();
        co_await read();
    }

    awaitable<void> read() {
        std::array<char, 16 * 1024> input{};
        while (!is_closed()) {
            error_code error;
            const std::size_t size = co_await async_read_some(asio::buffer(input), store_in(error));
            if (has_overflowed_ || error) {
                fail(has_overflowed_ ? "the other side does not read what is sent to it" : describe(error));
            } else if (!is_closed()) {
                handlers_.on_data({input.data(), size});
            }
        }
    }

    void send(std::string_view bytes) override {
        queued_ += bytes;
        if (writing_.size() + queued_.size() > max_queued_bytes_) {
            // No handler may be called from here, so read() reports it.
            has_overflowed_ = true;
            close_socket();
        } else if (writing_.empty()) {
            write();
        }
    }

    std::size_t unwritten_lines() const override {
        return static_cast<std::size_t>(std::ranges::count(queued_, '\n'));
    }

private:
    void write() {
        writing_ = socket_.is_open() ? std::exchange(queued_, {}) : "";
        if (writing_.empty()) {
            return;
        }
        // A failed write is left for read() to report, once that has delivered what the peer sent last.
        asio::async_write(*this, asio::buffer(writing_),
                          [this, keep_alive = shared_from_this()](const error_code& error, std::size_t) {
                              if (!error) {
                                  write();
                              }
                          });
    }

    std::size_t max_queued_bytes_ = max_bytes_queued_for_server;
    std::string writing_;
    std::string queued_;
    bool has_overflowed_ = false;
};

}  // namespace

std::unique_ptr<Channel> SocketNetwork::open_stream(Route route, ChannelHandlers handlers) {
    if (route.http) {
        return open_http(loop_, std::move(route), std::move(handlers));
    }
    const auto connection = std::make_shared<StreamConnection>(loop_, std::move(route), std::move(handlers));
    spawn(loop_, connection, connection->open_and_read());
    return channel_of(connection);
}

std::unique_ptr<Channel> adopt_socket(EventLoop& loop, tcp::socket socket, std::size_t max_queued_bytes,
                                      ChannelHandlers handlers) {
    const auto connection = std::make_shared<StreamConnection>(loop, Route{}, std::move(handlers));
    connection->adopt(std::move(socket), max_queued_bytes);
    spawn(loop, connection, connection->read());
    return channel_of(connection);
}

}  // namespace adit::net
