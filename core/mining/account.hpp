#pragma once

#include "mining/status.hpp"
#include "pools/pool_client.hpp"

namespace adit::mining {

/// Pools put job ids and nonces into their reasons, so further ones are counted together.
inline constexpr std::size_t max_reject_reasons = 8;

void enter(ShareCounts& account, const pools::ShareOutcome& outcome);

void log_outcome(const std::string& device, const std::string& pool, const pools::ShareOutcome& outcome);

}  // namespace adit::mining
