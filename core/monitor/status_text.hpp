// The rig's status as plain text.
#pragma once

#include "mining/status.hpp"

namespace adit::monitor {

/// Returns words such as "waiting for work" or "building its DAG (40%)".
std::string state_text(const mining::CardStatus& device);

/// Returns text such as "it hung. Adit tries it again in 25 s".
std::string trouble_text(const mining::Trouble& trouble);

/// Returns text such as "effective 58.00 MH/s +-10%".
std::string effective_text(const mining::EffectiveRate& rate);

/// Returns text such as "11 of 12 mining".
std::string cards_mining_text(const mining::RigStatus& rig);

/// Returns text such as "2 BLOCKS", or an empty text if none was found.
std::string blocks_text(const mining::ShareCounts& shares);

/// Returns text such as "up 26:05", in hours and minutes.
std::string uptime_text(const mining::RigStatus& rig);

/// Returns the summary for the log: a line for each group and each card, and last the rig's totals.
std::vector<std::string> status_lines(const mining::RigStatus& rig);

/// Returns a table of the totals of each card and each pool, which is printed when mining ends.
std::string summary(const mining::RigStatus& rig);

}  // namespace adit::monitor
