#pragma once

#include "algorithms/work.hpp"

#include <memory>
#include <string>

namespace adit::pools {

struct Job {
    std::string id;
    algorithms::Work work;
    bool clean = true;     ///< shares for earlier jobs are stale from now on
    std::size_t pool = 0;  ///< the place of its pool in the client's list

    bool operator==(const Job&) const = default;
};

/// A solution that the verifier has recomputed.
struct Share {
    std::shared_ptr<const Job> job;
    std::uint64_t nonce = 0;
    Hash256 mix_hash{};
    std::size_t device = 0;  ///< for the accounts
};

enum class Verdict { accepted, stale, rejected, unanswered };

}  // namespace adit::pools
