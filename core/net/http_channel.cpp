#include "net/channel.hpp"
#include "net/http_codec.hpp"

#include <algorithm>
#include <deque>
#include <utility>

namespace adit::net {
namespace {

/// Keeps its connection between requests if the server lets it. The dialect bounds the queue of requests.
/// Each path calls a handler last, since that may destroy the channel.
class HttpChannel final : public Channel {
public:
    HttpChannel(Network& network, Route route, pools::PoolUrl url, ChannelHandlers handlers)
        : network_{network}, route_{std::move(route)}, url_{std::move(url)}, handlers_{std::move(handlers)} {
        connect();
    }

    void send(std::string_view lines) override {
        for (auto end = lines.find('\n'); end != std::string_view::npos; end = lines.find('\n')) {
            requests_.push_back(http_post(url_, lines.substr(0, end)));
            lines.remove_prefix(end + 1);
        }
        send_next();
    }

    std::size_t unwritten_lines() const override { return requests_.size() - (response_ ? 1 : 0); }

private:
    void connect() {
        stream_open_ = reused_ = false;
        stream_ = network_.open_stream(route_,
                                       {.on_open = [this] { on_open(); },
                                        .on_data = [this](std::string_view bytes) { on_data(bytes); },
                                        .on_close = [this](const std::string& reason) { on_close(reason); }});
    }

    void send_next() {
        if (failed_ || response_ || requests_.empty()) {
            return;
        }
        if (!stream_) {
            connect();
        } else if (stream_open_) {
            response_.emplace();
            stream_->send(requests_.front());
        }
    }

    void on_open() {
        stream_open_ = true;
        send_next();
        if (const auto handler = std::exchange(handlers_.on_open, nullptr)) {
            handler();
        }
    }

    void on_data(std::string_view bytes) {
        if (!response_) {
            stream_.reset();  // a server's parting words on an idle connection
            return;
        }
        with_response([&] { return response_->read(bytes); }, [] {});
    }

    void on_close(const std::string& reason) {
        stream_.reset();
        if (!stream_open_) {
            fail(reason);
        } else if (response_) {
            with_response([this] { return response_->read_end(); }, [&] { on_unanswered(reason); });
        }
    }

    /// A server may close a kept connection just as a request is on its way. That one is sent again, unless
    /// it is a share, which may have arrived and would then be a duplicate.
    void on_unanswered(const std::string& reason) {
        if (!reused_ || requests_.front().find("eth_submitWork") != std::string::npos) {
            fail(reason);
            return;
        }
        response_.reset();
        send_next();
    }

    template <typename Read, typename IfIncomplete>
    void with_response(Read read, IfIncomplete if_incomplete) {
        std::optional<HttpResponse> response;
        try {
            response = read();
        } catch (const HttpError& error) {
            fail(error.what());
            return;
        }
        response ? deliver(std::move(*response)) : if_incomplete();
    }

    void deliver(HttpResponse response) {
        // Some nodes give a JSON-RPC error a status of its own.
        if (response.status != 200 && response.body.find("\"error\"") == std::string::npos) {
            fail("the server answered with HTTP status " + std::to_string(response.status));
            return;
        }
        response_.reset();
        requests_.pop_front();
        reused_ = true;
        if (!response.keep_alive) {
            stream_.reset();
        }
        send_next();
        std::ranges::replace(response.body, '\n', ' ');
        const auto handler = handlers_.on_data;
        handler(response.body + '\n');
    }

    void fail(const std::string& reason) {
        failed_ = true;
        stream_.reset();
        std::exchange(handlers_.on_close, nullptr)(reason);
    }

    Network& network_;
    Route route_;
    pools::PoolUrl url_;
    ChannelHandlers handlers_;
    std::unique_ptr<Channel> stream_;
    std::deque<std::string> requests_;
    std::optional<HttpResponseReader> response_;  ///< while the first request awaits it
    bool stream_open_ = false;
    bool reused_ = false;
    bool failed_ = false;
};

}  // namespace

std::unique_ptr<Channel> open_http(Network& network, Route route, const pools::PoolUrl& url,
                                   ChannelHandlers handlers) {
    return std::make_unique<HttpChannel>(network, std::move(route), url, std::move(handlers));
}

}  // namespace adit::net
