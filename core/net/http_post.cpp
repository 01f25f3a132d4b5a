#include "net/http_post.hpp"

#include "base/text.hpp"
#include "net/connection.hpp"

#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

namespace adit::net {
namespace {

HttpReply reply_of(const http::response<http::string_body>& response) {
    HttpReply reply{.status = response.result_int(), .body = response.body()};
    for (const auto& field : response) {
        reply.headers[lower_case(std::string(field.name_string()))] = std::string(field.value());
    }
    return reply;
}

class PostConnection : public Connection {
public:
    PostConnection(EventLoop& loop, Route route, HttpPost post, const PostHandler& handler)
        : Connection(loop, std::move(route),
                     {.on_close = [handler](const std::string& reason) { handler({std::nullopt, reason}); }}),
          post_(std::move(post)),
          handler_(handler),
          reply_timer_(loop) {}

    awaitable<void> run() {
        co_await open();
        if (is_closed()) {
            co_return;
        }
        reply_timer_.start(route_.connect_timeout, [this] { fail("the server did not answer in time"); });
        auto request = http_post(route_, post_.path, post_.headers, post_.body);
        request.keep_alive(false);
        // A failed write is left for the read to report, since the server may have answered all the same.
        error_code error;
        co_await http::async_write(*this, request, store_in(error));

        boost::beast::flat_buffer buffer{max_http_response_bytes};
        http::response_parser<http::string_body> parser;
        error = co_await read_http(*this, buffer, parser);
        if (!parser.is_header_done()) {
            fail(is_bad_http(error) ? "the answer is not HTTP" : describe(error));
        } else if (!is_closed()) {
            close();
            handler_(PostResult{reply_of(parser.get()), ""});
        }
    }

    // The one request is given at the start, so nothing is ever queued.
    void send(std::string_view /*bytes*/) override {}
    std::size_t unwritten_lines() const override { return 0; }

private:
    HttpPost post_;
    PostHandler handler_;
    Timer reply_timer_;
};

}  // namespace

PendingPost post_once(EventLoop& loop, Route route, HttpPost post, PostHandler handler) {
    const auto connection =
        std::make_shared<PostConnection>(loop, std::move(route), std::move(post), handler);
    spawn(loop, connection, connection->run());
    return channel_of(connection);
}

}  // namespace adit::net
