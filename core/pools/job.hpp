// Jobs come from a pool, shares go back to it, and each share has one outcome.
#pragma once

#include "algorithms/work.hpp"

#include <chrono>
#include <memory>
#include <optional>
#include <string>

namespace adit::pools {

struct Job {
    std::string id;
    algorithms::Work work;
    bool clean = true;     ///< Shares for earlier jobs are stale from now on.
    std::size_t pool = 0;  ///< The place of its pool in the client's list.
    /// What a hash must meet to be a block. It is empty unless the pool or node says.
    std::optional<Hash256> network_target{};

    bool operator==(const Job&) const = default;
};

/// A solution that the verifier has recomputed.
struct Share {
    std::shared_ptr<const Job> job;
    std::uint64_t nonce = 0;
    Hash256 mix_hash{};
    std::size_t device = 0;               ///< The card that gets the credit.
    std::optional<Hash256> final_hash{};  ///< It shows the share's own difficulty.
};

enum class Verdict { accepted, stale, rejected, unanswered };

struct ShareOutcome {
    std::size_t pool = 0;  ///< The place of its pool in the client's list.
    std::size_t device = 0;
    Verdict verdict = Verdict::unanswered;
    std::string reason;                                ///< The pool's words, or why it was not sent.
    std::optional<std::chrono::microseconds> latency;  ///< Empty unless the pool answered.
    bool was_sent = false;
    double job_hashes = 0;    ///< The difficulty that the pool asked for, in hashes.
    double share_hashes = 0;  ///< The difficulty that the share reached.
    bool is_block = false;    ///< It was accepted, and meets the network's target.
};

}  // namespace adit::pools
