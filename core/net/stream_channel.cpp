#include "net/channel.hpp"
#include "net/host_lookup.hpp"
#include "net/socks5.hpp"
#include "net/tls_trust.hpp"

#include <netinet/tcp.h>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/ssl/error.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace adit::net {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;

constexpr std::size_t max_queued_bytes = 256 * 1024;

/// Keep-alive probes hold a NAT's entry open, and find a dead peer within a minute.
void tune(tcp::socket& socket) {
    struct Option {
        int level, name, value;
    };
    for (const auto& option : {Option{IPPROTO_TCP, TCP_NODELAY, 1}, Option{SOL_SOCKET, SO_KEEPALIVE, 1},
                               Option{IPPROTO_TCP, TCP_KEEPIDLE, 30}, Option{IPPROTO_TCP, TCP_KEEPINTVL, 10},
                               Option{IPPROTO_TCP, TCP_KEEPCNT, 3}}) {
        setsockopt(socket.native_handle(), option.level, option.name, &option.value, sizeof option.value);
    }
}

std::string describe(const error_code& error) {
    return error == asio::error::eof || error == asio::ssl::error::stream_truncated
               ? "the connection was closed by the other side"
               : error.message();
}

/// Its pending operations share it, since they use its buffers until they complete.
class Stream : public std::enable_shared_from_this<Stream> {
public:
    Stream(EventLoop& loop, Route route, ChannelHandlers handlers)
        : route_{std::move(route)},
          handlers_{std::move(handlers)},
          socket_{loop.context()},
          failure_timer_{loop},
          address_timer_{loop},
          open_by_{Clock::now() + route_.connect_timeout} {}

    void open(EventLoop& loop) {
        failure_timer_.start(route_.connect_timeout, [this] { fail(stage_ + " timed out"); });
        const auto& host = route_.proxy ? route_.proxy->host : route_.host;
        error_code not_numeric;
        asio::ip::make_address(host, not_numeric);
        if (!not_numeric) {
            fail_or_connect({.addresses = {host}});
            return;
        }
        stage_ = route_.proxy ? "looking up the proxy" : "looking up the host";
        lookup_.emplace(
            loop, [host] { return look_up_host(host); },
            [this](const LookupResult& result) { fail_or_connect(result); });
    }

    void send(std::string_view bytes) {
        queued_ += bytes;
        if (closed_) {
            return;
        }
        if (writing_.size() + queued_.size() > max_queued_bytes) {
            close();
            failure_timer_.start({}, [this] { fail("the other side does not read what is sent to it"); });
        } else if (writing_.empty()) {
            write();
        }
    }

    std::size_t unwritten_lines() const {
        return static_cast<std::size_t>(std::ranges::count(queued_, '\n'));
    }

    void close() {
        closed_ = true;
        failure_timer_.cancel();
        address_timer_.cancel();
        lookup_.reset();
        close_socket();
    }

private:
    /// One type for every operation, so that Asio's templates are instantiated once.
    using Completion = std::function<void(const error_code&, std::size_t)>;

    /// Runs `next` with the size transferred, if the operation succeeded and is still wanted.
    Completion then(std::function<void(std::size_t)> next) {
        return
            [self = shared_from_this(), next = std::move(next)](const error_code& error, std::size_t size) {
                if (!self->closed_) {
                    error ? self->fail_in_stage(describe(error)) : next(size);
                }
            };
    }

    void fail(const std::string& reason) {
        const auto keep_alive = shared_from_this();
        close();
        handlers_.on_close(reason);
    }

    void fail_in_stage(const std::string& why) { fail(stage_.empty() ? why : stage_ + " failed: " + why); }

    void close_socket() {
        error_code ignored;
        std::ignore = socket_.close(ignored);
    }

    void fail_or_connect(const LookupResult& found) {
        if (found.addresses.empty()) {
            fail_in_stage(found.error);
            return;
        }
        stage_ = route_.proxy ? "connecting to the proxy" : "connecting";
        addresses_ = found.addresses;
        connect(0);
    }

    /// Each address gets a part of the time, so that a dead one does not hide the rest.
    void connect(std::size_t index) {
        close_socket();
        address_index_ = index;
        const auto addresses_left = static_cast<Clock::rep>(addresses_.size() - index);
        address_timer_.cancel();
        if (addresses_left > 1) {
            address_timer_.start((open_by_ - Clock::now()) / addresses_left,
                                 [this, index] { connect(index + 1); });
        }
        error_code ignored;
        const tcp::endpoint endpoint{asio::ip::make_address(addresses_[index], ignored),
                                     route_.proxy ? route_.proxy->port : route_.port};
        socket_.async_connect(endpoint, [self = shared_from_this(), index](const error_code& error) {
            if (!self->closed_ && self->address_index_ == index) {
                self->on_connect(error);
            }
        });
    }

    void on_connect(const error_code& error) {
        address_timer_.cancel();
        if (error) {
            address_index_ + 1 < addresses_.size() ? connect(address_index_ + 1)
                                                   : fail_in_stage(error.message());
            return;
        }
        tune(socket_);
        if (route_.proxy) {
            stage_ = "the SOCKS5 proxy";
            socks_.emplace(*route_.proxy, route_.host, route_.port);
            talk_to_proxy(socks_->first());
        } else {
            secure();
        }
    }

    void talk_to_proxy(Socks5Handshake::Step step) {
        if (step.expect == 0) {
            writing_.clear();
            secure();
            return;
        }
        writing_ = std::move(step.send);
        asio::async_write(socket_, asio::buffer(writing_), then([this, expect = step.expect](std::size_t) {
                              asio::async_read(
                                  socket_, asio::buffer(input_.data(), expect),
                                  then([this](std::size_t size) { on_proxy_reply({input_.data(), size}); }));
                          }));
    }

    void on_proxy_reply(std::string_view reply) {
        Socks5Handshake::Step step;
        try {
            step = socks_->next(reply);
        } catch (const Socks5Error& error) {
            fail_in_stage(error.what());
            return;
        }
        talk_to_proxy(std::move(step));
    }

    void secure() {
        if (!route_.tls) {
            on_open();
            return;
        }
        stage_ = "the TLS handshake";
        try {
            tls_.emplace(socket_, route_.tls->new_session(route_.host));
        } catch (const std::runtime_error& error) {
            fail(error.what());
            return;
        }
        tls_->async_handshake(asio::ssl::stream_base::client,
                              [self = shared_from_this()](const error_code& error) {
                                  if (!self->closed_) {
                                      self->on_handshake(error);
                                  }
                              });
    }

    void on_handshake(const error_code& error) {
        if (!error) {
            on_open();
        } else if (const auto refusal = TlsTrust::refusal(tls_->native_handle()); !refusal.empty()) {
            fail("refused the TLS certificate: " + refusal);
        } else {
            fail_in_stage(describe(error));
        }
    }

    void on_open() {
        stage_.clear();
        failure_timer_.cancel();
        handlers_.on_open();
        read();
    }

    void read() {
        if (closed_) {
            return;
        }
        auto done = then([this](std::size_t size) {
            handlers_.on_data({input_.data(), size});
            read();
        });
        tls_ ? tls_->async_read_some(asio::buffer(input_), std::move(done))
             : socket_.async_read_some(asio::buffer(input_), std::move(done));
    }

    void write() {
        writing_ += std::exchange(queued_, {});
        if (writing_.empty()) {
            return;
        }
        // A failed write is left for the read to report, once it has delivered the peer's last words.
        Completion done = [self = shared_from_this()](const error_code& error, std::size_t size) {
            if (!self->closed_ && !error) {
                self->writing_.erase(0, size);
                self->write();
            }
        };
        tls_ ? tls_->async_write_some(asio::buffer(writing_), std::move(done))
             : socket_.async_write_some(asio::buffer(writing_), std::move(done));
    }

    Route route_;
    ChannelHandlers handlers_;
    tcp::socket socket_;
    std::optional<asio::ssl::stream<tcp::socket&>> tls_;
    std::optional<Socks5Handshake> socks_;
    std::optional<HostLookup> lookup_;
    Timer failure_timer_;
    Timer address_timer_;
    Clock::time_point open_by_;
    std::vector<std::string> addresses_;
    std::size_t address_index_ = 0;
    std::string stage_;  ///< of opening; empty once open
    bool closed_ = false;
    std::array<char, 16 * 1024> input_{};
    std::string writing_;
    std::string queued_;
};

class StreamChannel final : public Channel {
public:
    explicit StreamChannel(std::shared_ptr<Stream> stream) : stream_{std::move(stream)} {}
    ~StreamChannel() override { stream_->close(); }

    void send(std::string_view bytes) override { stream_->send(bytes); }
    std::size_t unwritten_lines() const override { return stream_->unwritten_lines(); }

private:
    std::shared_ptr<Stream> stream_;
};

}  // namespace

std::unique_ptr<Channel> SocketNetwork::open_stream(Route route, ChannelHandlers handlers) {
    auto stream = std::make_shared<Stream>(loop_, std::move(route), std::move(handlers));
    stream->open(loop_);
    return std::make_unique<StreamChannel>(std::move(stream));
}

}  // namespace adit::net
