#pragma once

#include "mining/status.hpp"

namespace adit::monitor {

/// In Prometheus's text format, version 0.0.4. What is unknown has no series.
std::string metrics_text(const mining::RigStatus& rig);

}  // namespace adit::monitor
