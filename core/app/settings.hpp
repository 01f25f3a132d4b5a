// From flags to settings. A mistake is thrown as rig::Error.
#pragma once

#include "algorithms/algorithm.hpp"
#include "algorithms/epoch.hpp"
#include "app/flags.hpp"
#include "mining/epoch_data.hpp"
#include "rig_file/settings.hpp"

namespace adit::app {

/// The rig file, if there is one, with the flags laid over it, for mining: each login must be able to pay.
rig_file::Settings read_settings(const Flags& flags);

void set_log_level(const rig_file::Settings& rig);

/// For commands that use no pool, so that any login will do. It sets the log level too.
rig_file::Settings load_settings(const Flags& flags);

/// For commands that bring their own work: every device gets one algorithm, Ethash by default, and no pool.
rig_file::Settings load_offline_settings(const Flags& flags);

std::uint64_t block_of(const Flags& flags);
algorithms::Epoch epoch_of(algorithms::Algorithm algorithm, std::uint64_t block);

/// The epoch of a block, through the light caches on disk.
std::shared_ptr<const mining::EpochData> epoch_data_for(const rig_file::Settings& rig, std::uint64_t block);

}  // namespace adit::app
