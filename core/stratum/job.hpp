#pragma once

#include "pow/work.hpp"

#include <memory>
#include <string>

namespace adit::stratum {

struct Job {
    std::string id;
    pow::Work work;
    bool clean = true;  ///< shares for earlier jobs are stale from now on
};

/// A solution that the verifier has recomputed.
struct Share {
    std::shared_ptr<const Job> job;
    std::uint64_t nonce = 0;
    pow::Hash256 mix_hash{};
    std::size_t device = 0;  ///< for the accounts
};

enum class Verdict { accepted, stale, rejected, unanswered };

}  // namespace adit::stratum
