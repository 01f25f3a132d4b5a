#pragma once

#include "pow/ethash.hpp"
#include "pow/target.hpp"
#include "pow/work.hpp"

namespace adit::farm {

/// What a device claims.
struct Candidate {
    std::uint64_t nonce = 0;
    pow::Hash256 mix_hash{};
};

enum class Finding {
    share,
    near_miss,  ///< right, but it meets only the 64 bits of the target that a device compares
    wrong,
};

/// Recomputes the candidate with the reference. It takes milliseconds.
inline Finding verify(const pow::LightDataset& dataset, const pow::Work& work, const Candidate& candidate) {
    const pow::HashResult truth = pow::ethash(dataset, work.header, candidate.nonce);
    if (truth.mix_hash != candidate.mix_hash ||
        pow::boundary_of(truth.final_hash) > pow::boundary_of(work.target)) {
        return Finding::wrong;
    }
    return pow::meets(truth.final_hash, work.target) ? Finding::share : Finding::near_miss;
}

}  // namespace adit::farm
