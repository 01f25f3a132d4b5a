// The rig's status as plain text.
#pragma once

#include "mining/status.hpp"

namespace adit::monitor {

/// Returns words such as "waiting for work" or "building its dataset (40%)".
std::string state_text(const mining::CardStatus& device);

/// Returns text such as "it hung. Adit tries it again in 25 s".
std::string trouble_text(const mining::Trouble& trouble);

/// Returns a line such as "ethash 355.2 MH/s at stratum+tcp://pool.example:4444".
std::string group_text(const mining::RigStatus& rig, std::size_t group);

/// Returns one line for each group, and one for each of its cards if it has several.
std::vector<std::string> status_lines(const mining::RigStatus& rig);

/// Returns a table of the totals of each card and each pool, which is printed when mining ends.
std::string summary(const mining::RigStatus& rig);

}  // namespace adit::monitor
