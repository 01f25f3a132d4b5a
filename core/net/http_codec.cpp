#include "net/http_codec.hpp"

#include "net/line_buffer.hpp"
#include "pools/dialects/dialect.hpp"
#include "pools/secrets.hpp"

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include <sstream>

namespace adit::net {
namespace {

namespace http = boost::beast::http;

/// Counts headers, chunk framing and trailers too.
constexpr std::size_t max_response_bytes = 64 * 1024;

}  // namespace

std::string http_post(const pools::PoolUrl& url, std::string_view body) {
    http::request<http::string_body> request{http::verb::post, url.path.empty() ? "/" : url.path, 11, body};
    request.set(http::field::host, pools::authority(url.host, url.port));
    request.set(http::field::user_agent, std::string{pools::user_agent});
    request.set(http::field::content_type, "application/json");
    if (!url.password.empty()) {
        request.set(http::field::authorization, "Basic " + pools::basic_credentials(url));
    }
    request.prepare_payload();
    std::ostringstream bytes;
    bytes << request;
    return bytes.str();
}

struct HttpResponseReader::Impl {
    http::response_parser<http::string_body> parser;
    std::string unparsed;
    std::size_t received = 0;

    std::optional<HttpResponse> result(const boost::system::error_code& error) {
        if (error && error != http::error::need_more) {
            throw HttpError{"the HTTP response is unusable: " + error.message()};
        }
        if (!parser.is_done()) {
            return std::nullopt;
        }
        return HttpResponse{.status = parser.get().result_int(),
                            .body = parser.get().body(),
                            .keep_alive = parser.keep_alive() && unparsed.empty()};
    }
};

HttpResponseReader::HttpResponseReader() : impl_{std::make_unique<Impl>()} {
    impl_->parser.body_limit(LineBuffer::max_line_bytes);
}

HttpResponseReader::~HttpResponseReader() = default;

std::optional<HttpResponse> HttpResponseReader::read(std::string_view bytes) {
    auto& [parser, unparsed, received] = *impl_;
    received += bytes.size();
    if (received > max_response_bytes) {
        throw HttpError{"the HTTP response is longer than " + std::to_string(max_response_bytes) + " bytes"};
    }
    unparsed += bytes;
    boost::system::error_code error;
    while (!error && !unparsed.empty() && !parser.is_done()) {
        unparsed.erase(0, parser.put(boost::asio::buffer(unparsed), error));
    }
    return impl_->result(error);
}

std::optional<HttpResponse> HttpResponseReader::read_end() {
    if (!impl_->parser.got_some()) {
        return std::nullopt;
    }
    boost::system::error_code error;
    impl_->parser.put_eof(error);
    return impl_->result(error);
}

}  // namespace adit::net
