#pragma once

#include "watch/snapshot.hpp"

namespace adit::watch {

/// In Prometheus's text format, version 0.0.4. What is unknown has no series.
std::string metrics_text(const Snapshot& rig);

}  // namespace adit::watch
