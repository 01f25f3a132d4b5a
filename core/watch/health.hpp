#pragma once

#include "net/http_message.hpp"
#include "watch/snapshot.hpp"

namespace adit::watch {

/// "ok", or "degraded" and a line for each problem. Its status is 503 only when every device has failed,
/// since a restart cures neither a pool's outage nor heat, and would interrupt the healthy cards.
net::HttpReply health_reply(const Snapshot& rig);

}  // namespace adit::watch
