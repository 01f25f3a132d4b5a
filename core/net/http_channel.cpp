// A channel that posts each line over HTTP/1.1. HttpPosts describes it.
#include "net/connection.hpp"
#include "net/line_buffer.hpp"

#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include <algorithm>
#include <deque>
#include <tuple>

namespace adit::net {
namespace {

/// Keeps its socket between requests if the server lets it, and else connects again for the next request.
/// The user of the channel bounds the number of waiting lines.
class HttpConnection : public Connection {
public:
    using Connection::Connection;

    void start() {
        state_ = State::busy;
        spawn(loop_, shared_from_this(), run());
    }

    void send(std::string_view bytes) override {
        for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
            lines_.emplace_back(bytes.substr(0, end));
            bytes.remove_prefix(end + 1);
        }
        if (state_ == State::disconnected) {
            start();
        } else if (error_code ignored; state_ == State::idle) {
            std::ignore = socket_.cancel(ignored);
        }
    }

    std::size_t unwritten_lines() const override { return lines_.size() - (awaits_response_ ? 1 : 0); }

private:
    enum class State { disconnected, idle, busy };

    awaitable<void> run() {
        do {
            co_await open();
            bool is_usable = true;
            for (bool is_reused = false; is_usable && !is_closed(); is_reused = true) {
                is_usable = co_await wait_for_line();
                if (is_usable) {
                    is_usable = co_await post_line(is_reused);
                }
            }
            close_socket();
        } while (!is_closed() && !lines_.empty());
        state_ = State::disconnected;
    }

    /// Returns false if the server hangs up first, or sends something unasked, as some do before they hang
    /// up.
    awaitable<bool> wait_for_line() {
        if (!lines_.empty()) {
            co_return true;
        }
        // send() cancels this wait.
        state_ = State::idle;
        error_code error;
        co_await socket_.async_wait(tcp::socket::wait_read, store_in(error));
        state_ = State::busy;
        co_return error == asio::error::operation_aborted && !lines_.empty() && !is_closed();
    }

    /// Posts the first line and delivers the response. Returns whether the socket can take another request.
    awaitable<bool> post_line(bool is_reused) {
        const auto request = http_post(route_, route_.http->path, route_.http->headers, lines_.front());
        awaits_response_ = true;
        // A failed write is left for the read to report, since the server may have answered all the same.
        error_code error;
        co_await http::async_write(*this, request, store_in(error));

        boost::beast::flat_buffer buffer{max_http_response_bytes};
        http::response_parser<http::string_body> parser;
        parser.body_limit(LineBuffer::max_line_bytes);
        error = co_await read_http(*this, buffer, parser);
        if (error && !is_bad_http(error)) {
            if (!parser.got_some()) {
                repeat_or_fail(is_reused, error);
                co_return false;
            }
            parser.put_eof(error);  // A response of no stated length ends with its connection.
        }
        if (error == http::error::buffer_overflow) {
            fail("the HTTP response is longer than " + std::to_string(max_http_response_bytes) + " bytes");
        } else if (error) {
            fail("the HTTP response is unusable: " + error.message());
        } else {
            deliver(parser.get());
        }
        co_return !is_closed() && parser.keep_alive() && buffer.size() == 0;
    }

    void repeat_or_fail(bool is_reused, const error_code& error) {
        if (is_reused && route_.http->may_repeat(lines_.front())) {
            awaits_response_ = false;
        } else {
            fail(describe(error));
        }
    }

    void deliver(http::response<http::string_body>& response) {
        std::string& body = response.body();
        // Some servers give a JSON-RPC error a status of its own.
        if (response.result_int() != 200 && body.find("\"error\"") == std::string::npos) {
            fail("the server answered with HTTP status " + std::to_string(response.result_int()));
        } else if (!is_closed()) {
            awaits_response_ = false;
            lines_.pop_front();
            std::ranges::replace(body, '\n', ' ');
            handlers_.on_data(body + '\n');
        }
    }

    std::deque<std::string> lines_;  ///< A line stays here until it has been answered.
    State state_ = State::disconnected;
    bool awaits_response_ = false;
};

}  // namespace

http::request<http::string_body> http_post(const Route& route, const std::string& path,
                                           const std::map<std::string, std::string>& headers,
                                           const std::string& body) {
    http::request<http::string_body> request{http::verb::post, path, 11, body};
    request.set(http::field::host, authority(route.host, route.port));
    for (const auto& [name, value] : headers) {
        request.set(name, value);
    }
    request.prepare_payload();
    return request;
}

std::unique_ptr<Channel> open_http(EventLoop& loop, Route route, ChannelHandlers handlers) {
    const auto connection = std::make_shared<HttpConnection>(loop, std::move(route), std::move(handlers));
    connection->start();
    return channel_of(connection);
}

}  // namespace adit::net
