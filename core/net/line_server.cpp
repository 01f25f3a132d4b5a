#include "net/line_server.hpp"

#include "net/connection.hpp"
#include "net/line_buffer.hpp"

namespace adit::net {

struct LineServer::Impl : std::enable_shared_from_this<Impl> {
    /// A client that reads nothing is dropped when this much waits for it.
    static constexpr std::size_t max_queued_bytes = 1024 * 1024;

    Impl(EventLoop& event_loop, std::function<void(std::string_view)> line_handler)
        : loop{event_loop},
          acceptor{loop.context(), {asio::ip::address_v4::loopback(), 0}},
          on_line{std::move(line_handler)} {}

    void accept() {
        acceptor.async_accept([this, weak = weak_from_this()](const error_code& error, tcp::socket socket) {
            if (weak.expired()) {
                return;
            }
            if (!error) {
                lines = {};
                client = adopt_socket(loop, std::move(socket), max_queued_bytes,
                                      {.on_data = [this](std::string_view bytes) { receive(bytes); },
                                       .on_close = [this](const std::string&) { client.reset(); }});
            }
            accept();
        });
    }

    void receive(std::string_view bytes) {
        while (const auto line = lines.take_line(bytes)) {
            on_line(*line);
        }
        if (lines.overflowed()) {
            client.reset();
        }
    }

    EventLoop& loop;
    tcp::acceptor acceptor;
    std::function<void(std::string_view)> on_line;
    LineBuffer lines;
    std::unique_ptr<Channel> client;
};

LineServer::LineServer(EventLoop& loop, std::function<void(std::string_view line)> on_line)
    : impl_{std::make_shared<Impl>(loop, std::move(on_line))} {
    impl_->accept();
}

LineServer::~LineServer() = default;

std::uint16_t LineServer::port() const {
    return impl_->acceptor.local_endpoint().port();
}

void LineServer::send(std::string line) {
    if (impl_->client) {
        impl_->client->send(line += '\n');
    }
}

}  // namespace adit::net
