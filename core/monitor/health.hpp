#pragma once

#include "mining/status.hpp"
#include "net/http_message.hpp"

namespace adit::monitor {

/// "ok" while every card hashes for a pool that pays, or is briefly on its way there. Otherwise "degraded"
/// and a line for each problem. Its status is 503 only when every device has failed, since a restart cures
/// neither a pool's outage nor heat, and would interrupt the healthy cards.
net::HttpReply health_reply(const mining::RigStatus& rig);

}  // namespace adit::monitor
