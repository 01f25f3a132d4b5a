#pragma once

#include "net/event_loop.hpp"
#include "net/http_message.hpp"

#include <cstdint>
#include <string_view>

namespace adit::net {

struct ServerLimits {
    /// The longest HTTP request, with its body, and the longest line.
    std::size_t request_bytes = 8 * 1024;
    /// A client beyond this number displaces the one that is nearest to its deadline.
    std::size_t connections = 64;
    /// How long a client has to send its first request, and to read an answer.
    std::chrono::milliseconds request_time{10'000};
    /// How long a client has to send a further line.
    std::chrono::milliseconds idle_time{120'000};
};

struct LineReply {
    std::string text;      ///< It has no line end.
    bool is_last = false;  ///< The connection ends after this reply.
};

/// Answers HTTP and lines of JSON on one port. A connection's first byte decides which of the two it speaks,
/// so the body of an HTTP request is never taken for a line. An HTTP connection serves one request.
///
/// After each answer it rests nine times as long as the answer took, which leaves the loop to its other work.
class RequestServer {
public:
    /// A handler must neither throw nor destroy the server.
    struct Handlers {
        std::function<void(const HttpRequest&, const HttpResponder&)> http;
        std::function<LineReply(std::string_view)> line;
    };

    /// Throws std::runtime_error if it cannot listen.
    RequestServer(EventLoop& loop, const std::string& host, std::uint16_t port, Handlers handlers,
                  ServerLimits limits = {});
    ~RequestServer();

    std::uint16_t port() const;
    bool is_loopback() const;

private:
    class Impl;
    std::shared_ptr<Impl> impl_;
};

}  // namespace adit::net
