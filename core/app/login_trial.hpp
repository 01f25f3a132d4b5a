#pragma once

#include "algorithms/algorithm.hpp"
#include "pools/pool_settings.hpp"

#include <optional>
#include <string>

namespace adit::app {

/// Logs in to the pool and waits for a job, for at most a minute. Returns why none came, if none did. The
/// text may quote the pool.
std::optional<std::string> try_login(algorithms::Algorithm algorithm, const pools::PoolSettings& pool);

}  // namespace adit::app
