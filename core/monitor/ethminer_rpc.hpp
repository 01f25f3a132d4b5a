#pragma once

#include "mining/status.hpp"
#include "net/request_server.hpp"

namespace adit::monitor {

/// Answers one line of the read-only part of ethminer's JSON-RPC. A line that is no request is the last.
net::LineReply answer_ethminer_call(std::string_view line, const mining::RigControl& rig);

}  // namespace adit::monitor
