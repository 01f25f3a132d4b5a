// A rig's figures as plain text.
#pragma once

#include "mining/status.hpp"

namespace adit::monitor {

/// "waiting for work", "building its dataset (40%)".
std::string state_text(const mining::CardStatus& device);

/// "ethash 355.2 MH/s at stratum+tcp://pool.example:4444".
std::string group_text(const mining::RigStatus& rig, std::size_t group);

/// One line for each group, and one for each of its cards if it has several.
std::vector<std::string> status_lines(const mining::RigStatus& rig);

/// The totals of each card and each pool.
std::string summary(const mining::RigStatus& rig);

}  // namespace adit::monitor
