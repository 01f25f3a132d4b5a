// JSON-RPC over HTTP/1.1 as bytes, without Beast in the header.
#pragma once

#include "pools/url.hpp"

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace adit::net {

/// The URL's user and password go along as basic authentication, if it has a password.
std::string http_post(const pools::PoolUrl& url, std::string_view body);

struct HttpResponse {
    unsigned status = 0;
    std::string body;
    bool keep_alive = false;
};

class HttpError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Reads one response of bounded size. Both calls throw HttpError.
class HttpResponseReader {
public:
    HttpResponseReader();
    ~HttpResponseReader();

    /// Empty until the response is whole.
    std::optional<HttpResponse> read(std::string_view bytes);

    /// The end of the connection, which ends a response of no stated length. Empty if none had begun.
    std::optional<HttpResponse> read_end();

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace adit::net
