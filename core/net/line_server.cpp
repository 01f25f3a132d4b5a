#include "net/line_server.hpp"

#include "net/line_buffer.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

#include <array>
#include <utility>

namespace adit::net {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

/// A client that reads nothing is dropped when this much waits for it.
constexpr std::size_t max_queued_bytes = 1024 * 1024;

/// Owned by the server alone, so that dropping it ends its handlers.
class Client : public std::enable_shared_from_this<Client> {
public:
    Client(tcp::socket socket, std::function<void(std::string_view)> on_line)
        : socket_{std::move(socket)}, on_line_{std::move(on_line)} {
        error_code ignored;
        std::ignore = socket_.set_option(tcp::no_delay{true}, ignored);
    }

    void read() {
        socket_.async_read_some(asio::buffer(input_),
                                [weak = weak_from_this()](const error_code& error, std::size_t size) {
                                    if (const auto self = weak.lock()) {
                                        error ? self->close() : self->deliver({self->input_.data(), size});
                                    }
                                });
    }

    void send(const std::string& bytes) {
        if (queued_.size() > max_queued_bytes) {
            close();
            return;
        }
        queued_ += bytes;
        if (writing_.empty()) {
            write();
        }
    }

    void close() {
        error_code ignored;
        std::ignore = socket_.close(ignored);
    }

private:
    void deliver(std::string_view bytes) {
        while (const auto line = lines_.take_line(bytes)) {
            if (!socket_.is_open()) {
                return;
            }
            on_line_(*line);
        }
        lines_.overflowed() ? close() : read();
    }

    void write() {
        writing_ += std::exchange(queued_, {});
        if (writing_.empty()) {
            return;
        }
        socket_.async_write_some(asio::buffer(writing_),
                                 [weak = weak_from_this()](const error_code& error, std::size_t size) {
                                     if (const auto self = weak.lock(); self && !error) {
                                         self->writing_.erase(0, size);
                                         self->write();
                                     }
                                 });
    }

    tcp::socket socket_;
    std::function<void(std::string_view)> on_line_;
    std::array<char, 4096> input_{};
    LineBuffer lines_;
    std::string writing_;
    std::string queued_;
};

}  // namespace

struct LineServer::Impl : std::enable_shared_from_this<Impl> {
    Impl(asio::io_context& context, std::function<void(std::string_view)> line_handler)
        : acceptor{context, {asio::ip::address_v4::loopback(), 0}}, on_line{std::move(line_handler)} {}

    void accept() {
        acceptor.async_accept([weak = weak_from_this()](const error_code& error, tcp::socket socket) {
            const auto self = weak.lock();
            if (!self) {
                return;
            }
            if (!error) {
                self->client = std::make_shared<Client>(std::move(socket), self->on_line);
                self->client->read();
            }
            self->accept();
        });
    }

    tcp::acceptor acceptor;
    std::function<void(std::string_view)> on_line;
    std::shared_ptr<Client> client;
};

LineServer::LineServer(EventLoop& loop, std::function<void(std::string_view line)> on_line)
    : impl_{std::make_shared<Impl>(loop.context(), std::move(on_line))} {
    impl_->accept();
}

LineServer::~LineServer() {
    if (impl_->client) {
        impl_->client->close();
    }
}

std::uint16_t LineServer::port() const {
    return impl_->acceptor.local_endpoint().port();
}

void LineServer::send(std::string line) {
    if (impl_->client) {
        impl_->client->send(line += '\n');
    }
}

}  // namespace adit::net
