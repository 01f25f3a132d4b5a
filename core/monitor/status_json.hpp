// The bodies of /api/v1, which docs/api.md describes.
#pragma once

#include "console/events.hpp"
#include "monitor/history.hpp"

namespace adit::monitor {

std::string status_json(const mining::RigStatus& rig, const std::vector<console::Event>& events);

std::string history_json(const History& history);

}  // namespace adit::monitor
