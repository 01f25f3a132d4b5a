#include "net/connection.hpp"

#include "net/tls_trust.hpp"

#include <boost/asio/ssl/error.hpp>

#include <stdexcept>
#include <tuple>

namespace adit::net {
namespace {

class OwningChannel final : public Channel {
public:
    explicit OwningChannel(std::shared_ptr<Connection> connection) : connection_{std::move(connection)} {}
    // NOLINTNEXTLINE(bugprone-exception-escape): cancelling a timer cannot fail.
    ~OwningChannel() override { connection_->close(); }

    void send(std::string_view bytes) override { connection_->send(bytes); }
    std::size_t unwritten_lines() const override { return connection_->unwritten_lines(); }

private:
    std::shared_ptr<Connection> connection_;
};

}  // namespace

std::unique_ptr<Channel> channel_of(std::shared_ptr<Connection> connection) {
    return std::make_unique<OwningChannel>(std::move(connection));
}

Connection::Connection(EventLoop& loop, Route route, ChannelHandlers handlers)
    : loop_{loop},
      route_{std::move(route)},
      handlers_{std::move(handlers)},
      socket_{loop.context()},
      lookup_wait_{loop.context(), Time::max()},
      open_timer_{loop} {}

void Connection::close() {
    is_closed_ = true;
    open_timer_.cancel();
    lookup_.reset();
    lookup_wait_.cancel();
    close_socket();
}

void Connection::close_socket() {
    error_code ignored;
    std::ignore = socket_.close(ignored);
}

void Connection::fail(const std::string& reason) {
    if (!is_closed_) {
        close();
        handlers_.on_close(reason);
    }
}

std::string Connection::describe(const error_code& error) {
    const bool is_end = error == asio::error::eof || error == asio::ssl::error::stream_truncated ||
                        error == http::error::end_of_stream;
    return is_end ? "the connection was closed by the other side" : error.message();
}

awaitable<void> Connection::open() {
    if (is_closed_) {
        co_return;
    }
    tls_.reset();
    open_timer_.start(route_.connect_timeout, [this] { fail(stage_ + " timed out"); });
    try {
        co_await connect(loop_.now() + route_.connect_timeout);
        if (route_.proxy) {
            stage_ = "the SOCKS5 proxy";
            co_await open_socks5_tunnel(socket_, route_);
        }
        if (route_.tls) {
            co_await start_tls();
        }
    } catch (const system_error& error) {
        fail(stage_ + " failed: " + describe(error.code()));
    } catch (const std::runtime_error& error) {
        fail(stage_ + " failed: " + error.what());
    }
    open_timer_.cancel();
    if (!is_closed_ && handlers_.on_open) {
        std::exchange(handlers_.on_open, nullptr)();
    }
}

awaitable<std::vector<std::string>> Connection::look_up(std::string host) {
    os::LookupResult found{.addresses = std::vector(1, host)};
    error_code error;
    asio::ip::make_address(host, error);
    if (error) {
        stage_ = route_.proxy ? "looking up the proxy" : "looking up the host";
        lookup_.emplace(
            loop_, [host] { return os::look_up_host(host); },
            [this, &found](const os::LookupResult& result) {
                found = result;
                lookup_wait_.cancel();
            });
        co_await lookup_wait_.async_wait(store_in(error));
    }
    if (found.addresses.empty()) {
        throw std::runtime_error{found.error};
    }
    co_return found.addresses;
}

awaitable<void> Connection::connect(Time deadline) {
    const std::string& host = route_.proxy ? route_.proxy->host : route_.host;
    const std::uint16_t port = route_.proxy ? route_.proxy->port : route_.port;
    const auto addresses = co_await look_up(host);
    stage_ = route_.proxy ? "connecting to the proxy" : "connecting";
    error_code error;
    for (std::size_t index = 0; index < addresses.size() && !is_closed_; ++index) {
        // Each address gets a part of the time, so that a dead one does not hide the rest.
        Timer address_timer{loop_};
        if (const auto left = static_cast<Duration::rep>(addresses.size() - index); left > 1) {
            address_timer.start((deadline - loop_.now()) / left, [this] { close_socket(); });
        }
        close_socket();
        const tcp::endpoint endpoint{asio::ip::make_address(addresses[index], error), port};
        co_await socket_.async_connect(endpoint, store_in(error));
        if (!error && socket_.is_open()) {
            os::tune_tcp_socket(socket_.native_handle());
            co_return;
        }
    }
    throw system_error{error};
}

awaitable<void> Connection::start_tls() {
    stage_ = "the TLS handshake";
    try {
        tls_.emplace(socket_, route_.tls->new_session(route_.host));
    } catch (const std::runtime_error& error) {
        fail(error.what());
        co_return;
    }
    error_code error;
    co_await tls_->async_handshake(asio::ssl::stream_base::client, store_in(error));
    if (error) {
        const std::string refusal = TlsTrust::refusal(tls_->native_handle());
        fail(refusal.empty() ? stage_ + " failed: " + describe(error)
                             : "refused the TLS certificate: " + refusal);
    }
}

}  // namespace adit::net
