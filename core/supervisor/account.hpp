#pragma once

#include "net/pool_client.hpp"
#include "watch/snapshot.hpp"

namespace adit::supervisor {

/// Pools put job ids and nonces into their reasons, so further ones are counted together.
inline constexpr std::size_t max_reject_reasons = 8;

void enter(watch::Shares& account, const net::ShareOutcome& outcome);

void log_outcome(const std::string& device, const std::string& pool, const net::ShareOutcome& outcome);

}  // namespace adit::supervisor
