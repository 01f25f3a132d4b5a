// What the API answers, made from the rig's status. docs/api.md describes each format.
#pragma once

#include "console/log.hpp"
#include "mining/status.hpp"
#include "monitor/api/history.hpp"
#include "net/request_server.hpp"

namespace adit::monitor {

/// Returns the body of /api/v1/status.
std::string status_json(const mining::RigStatus& rig, const std::vector<console::Event>& events,
                        bool takes_commands);

/// Returns the body of /api/v1/history.
std::string history_json(const History& history, std::chrono::seconds uptime);

/// Returns the body of /metrics, in Prometheus's text format 0.0.4. An unknown value has no series.
std::string metrics_text(const mining::RigStatus& rig);

/// Answers /healthz. It says "ok" while every card hashes for a pool that pays, or soon will. Otherwise it
/// says "degraded", with a line for each problem. The status is 503 only when every card has failed, because
/// a restart cures neither a pool's outage nor heat, and would interrupt the healthy cards.
net::HttpReply health_reply(const mining::RigStatus& rig);

/// Answers one line of the read-only part of ethminer's JSON-RPC. A line that is not a request ends the
/// connection.
net::LineReply answer_ethminer_call(std::string_view line, const mining::RigControl& rig);

}  // namespace adit::monitor
