#pragma once

#include "watch/gate.hpp"
#include "watch/history.hpp"

namespace adit::watch {

/// The HTTP API and the dashboard. A failure of the rig becomes the reply.
net::HttpReply answer_http_request(const net::HttpRequest& request, const Gate& gate, Rig& rig,
                                   const History& history);

}  // namespace adit::watch
