// Turns flags into settings. A mistake is thrown as rig_file::Error.
#pragma once

#include "algorithms/algorithm.hpp"
#include "algorithms/epoch.hpp"
#include "app/commands.hpp"
#include "rig_file/algorithm_names.hpp"
#include "rig_file/settings.hpp"

namespace adit::app {

/// Reads the rig file, if there is one, and lays the flags over it. Each pool's login must be able to pay.
rig_file::Settings load_settings_with_pools(const Flags& flags);

/// The same for commands that use no pool, so any login will do. It sets the log level too.
rig_file::Settings load_settings(const Flags& flags);

/// The same for commands that bring their own work. Every device gets no pool, and one algorithm, which by
/// default is the table's first.
rig_file::Settings load_offline_settings(const Flags& flags);

/// Says so if the healing command could not be started on this machine.
std::optional<std::string> healing_mistake(const rig_file::Settings& settings);

/// Return what -a and --coin name, if anything.
std::optional<algorithms::Algorithm> algorithm_of(const Flags& flags);
std::optional<rig_file::Coin> coin_of(const Flags& flags);

/// Returns --block, or else today's height of the coin that the flags name, or else 0.
std::uint64_t block_of(const Flags& flags);
algorithms::Epoch epoch_of(algorithms::Algorithm algorithm, std::uint64_t block);

}  // namespace adit::app
