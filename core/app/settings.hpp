// Turns flags into settings. A mistake is thrown as rig_file::Error.
#pragma once

#include "algorithms/algorithm.hpp"
#include "algorithms/epoch.hpp"
#include "app/commands.hpp"
#include "rig_file/settings.hpp"

namespace adit::app {

/// Reads the rig file, if there is one, and lays the flags over it. Each pool's login must be able to pay.
rig_file::Settings load_settings_with_pools(const Flags& flags);

/// The same for commands that use no pool, so any login will do. It sets the log level too.
rig_file::Settings load_settings(const Flags& flags);

/// The same for commands that bring their own work. Every device gets no pool, and one algorithm, which by
/// default is the table's first.
rig_file::Settings load_offline_settings(const Flags& flags);

std::uint64_t block_of(const Flags& flags);
algorithms::Epoch epoch_of(algorithms::Algorithm algorithm, std::uint64_t block);

}  // namespace adit::app
