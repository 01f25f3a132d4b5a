// SIGHUP has two meanings. Alone it asks for a reload. If the terminal closes at about the same time, it is a
// hang-up, and the miner must not stay behind unseen, holding the cards and the API's port.
#pragma once

namespace adit::os {

/// From now on a hang-up sends this process SIGTERM, unless it was started under nohup. Other SIGHUPs do
/// nothing until another handler is set.
void stop_at_hang_up();

/// Every handler of SIGHUP must call this. It returns false if the signal asks for a reload, as far as is
/// known by now.
bool is_hang_up();

}  // namespace adit::os
