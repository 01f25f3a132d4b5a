// The flags that name pools and their logins. Their order tells which login is for which pool.
#pragma once

#include "app/commands.hpp"
#include "pools/pool_settings.hpp"

#include <vector>

namespace adit::app {

bool has_pool_flag(const std::vector<PoolFlag>& flags, PoolFlag::Kind kind);

/// Returns the pools that the flags name, or else the rig file's with the flags' login. Throws
/// rig_file::Error, also for a login that would pay nobody.
std::vector<pools::PoolSettings> pools_of(const std::vector<PoolFlag>& flags,
                                          std::vector<pools::PoolSettings> of_rig_file = {});

}  // namespace adit::app
