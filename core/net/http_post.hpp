// One HTTP POST on a connection of its own, for callers that need the reply's status and headers.
#pragma once

#include "net/channel.hpp"
#include "net/http_message.hpp"

namespace adit::net {

struct HttpPost {
    std::string path;
    std::map<std::string, std::string> headers;  ///< Host and Content-Length are added to these.
    std::string body;
};

struct PostResult {
    /// Its headers go by lower-case name. Its body is cut short if it is long or breaks off.
    std::optional<HttpReply> reply;
    std::string failure;  ///< Why there is no reply. It quotes nothing of the route or the post.
};

using PostHandler = std::function<void(const PostResult&)>;

/// Destroying it ends the exchange, and no handler is called afterwards.
using PendingPost = std::shared_ptr<void>;

/// The server has route.connect_timeout to connect, and as long again to answer. The handler is called once,
/// never from within this call, and may destroy the PendingPost. Redirects are not followed.
PendingPost post_once(EventLoop& loop, Route route, HttpPost post, PostHandler handler);

}  // namespace adit::net
