#pragma once

#include "net/request_server.hpp"
#include "watch/snapshot.hpp"

namespace adit::watch {

/// Answers one line of the read-only part of ethminer's JSON-RPC. A line that is no request is the last.
net::LineReply answer_ethminer_call(std::string_view line, const Rig& rig);

}  // namespace adit::watch
