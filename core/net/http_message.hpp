// The requests that a RequestServer reads, and the replies that it sends.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

namespace adit::net {

struct HttpRequest {
    std::string method;
    std::string path;                            ///< As it was sent, without the query.
    std::map<std::string, std::string> headers;  ///< By lower-case name. Repeats are joined with ", ".

    std::optional<std::string> header(const std::string& name) const {
        const auto found = headers.find(name);
        return found != headers.end() ? std::optional(found->second) : std::nullopt;
    }
};

struct HttpReply {
    unsigned status = 200;
    std::string body;
    std::string content_type = "text/plain; charset=utf-8";
    std::map<std::string, std::string> headers;
};

/// Sends the reply to one request, at once or later. It does nothing once the client has gone.
using HttpResponder = std::function<void(const HttpReply&)>;

}  // namespace adit::net
