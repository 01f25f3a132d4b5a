// From flags to settings. A mistake is thrown as rig::Error.
#pragma once

#include "app/flags.hpp"
#include "pow/epoch.hpp"
#include "rig/rig.hpp"
#include "supervisor/epoch_data.hpp"

namespace adit::app {

/// The rig file, if there is one, with the flags laid over it, for mining: each login must be able to pay.
rig::Rig read_settings(const Flags& flags);

void set_log_level(const rig::Rig& rig);

/// For commands that use no pool, so that any login will do. It sets the log level too.
rig::Rig load_settings(const Flags& flags);

/// For commands that bring their own work: every device gets one algorithm, Ethash by default, and no pool.
rig::Rig load_offline_settings(const Flags& flags);

std::uint64_t block_of(const Flags& flags);
pow::Epoch epoch_of(pow::Algorithm algorithm, std::uint64_t block);

/// The epoch of a block, through the light caches on disk.
std::shared_ptr<const supervisor::EpochData> epoch_data_for(const rig::Rig& rig, std::uint64_t block);

}  // namespace adit::app
