#pragma once

#include "net/pool_client.hpp"

#include <map>

namespace adit::supervisor {

/// What became of the shares of one pool, or of one device.
struct Account {
    /// Pools put job ids and nonces into their reasons, so further ones are counted together.
    static constexpr std::size_t max_reasons = 8;

    std::uint64_t accepted = 0;
    std::uint64_t stale = 0;
    std::uint64_t rejected = 0;
    std::uint64_t unanswered = 0;
    std::map<std::string, std::uint64_t> reject_reasons;
    std::uint64_t answers = 0;
    std::chrono::microseconds total_latency{};

    void add(const net::ShareOutcome& outcome);

    /// "12 accepted, 0 stale, 1 rejected (low difficulty: 1), 0 unanswered, latency 3.1 ms".
    std::string text() const;
};

}  // namespace adit::supervisor
