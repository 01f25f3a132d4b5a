// The bodies of /api/v1, which docs/api.md describes.
#pragma once

#include "console/events.hpp"
#include "watch/history.hpp"

namespace adit::watch {

std::string status_json(const Snapshot& rig, const std::vector<console::Event>& events);

std::string history_json(const History& history);

}  // namespace adit::watch
