#pragma once

#include "monitor/gate.hpp"
#include "monitor/history.hpp"

namespace adit::monitor {

/// The HTTP API and the dashboard. A failure of the rig becomes the reply.
void answer_http_request(const net::HttpRequest& request, const Gate& gate, mining::RigControl& rig,
                         const History& history, const net::HttpResponder& respond);

}  // namespace adit::monitor
