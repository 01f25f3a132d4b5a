#pragma once

#include "watch/gate.hpp"
#include "watch/history.hpp"

namespace adit::watch {

/// The HTTP API and the dashboard. A failure of the rig becomes the reply.
void answer_http_request(const net::HttpRequest& request, const Gate& gate, Rig& rig, const History& history,
                         const net::HttpResponder& respond);

}  // namespace adit::watch
