#include "farm/audit.hpp"

#include <algorithm>
#include <cmath>

namespace adit::farm {

void Audit::add(const Candidate& hit) {
    const pow::Hash256 final_hash = pow::ethash_final(work_.header, hit.nonce, hit.mix_hash);
    if (pow::boundary_of(final_hash) > pow::boundary_of(work_.target)) {
        ++wrong_;
        return;
    }
    if (!nonces_.insert(hit.nonce).second) {
        return;
    }
    if (sample_.size() < sample_size) {
        sample_.push_back(hit);
    } else if (const std::size_t place = random_() % nonces_.size(); place < sample_size) {
        sample_[place] = hit;
    }
}

Audit::Outcome Audit::conclude(const pow::LightDataset& dataset, std::uint64_t claimed_hashes) const {
    const auto wrong_in_sample = static_cast<std::size_t>(std::ranges::count_if(
        sample_, [&](const Candidate& hit) { return verify(dataset, work_, hit) == Finding::wrong; }));
    const double hits = static_cast<double>(nonces_.size());
    const double right_fraction = 1 - static_cast<double>(wrong_in_sample) /
                                          static_cast<double>(std::max<std::size_t>(sample_.size(), 1));
    const double hashes_per_hit = pow::hashes_per_share(work_.target);
    const std::uint64_t wrong = wrong_ + wrong_in_sample;
    return {.hits = nonces_.size(),
            .wrong_hits = wrong,
            .recomputed = sample_.size(),
            .verified_hashes = hits * right_fraction * hashes_per_hit,
            .margin = 1.96 * std::sqrt(std::max(hits, 1.0)) * hashes_per_hit,
            .agrees = wrong == 0 &&
                      is_plausible(nonces_.size(), static_cast<double>(claimed_hashes) / hashes_per_hit)};
}

bool is_plausible(std::uint64_t count, double mean) {
    // The logarithm of the Chernoff bound on the tail beyond count, on whichever side it lies.
    const auto observed = static_cast<double>(count);
    const double log_bound = observed - mean + (count > 0 ? observed * std::log(mean / observed) : 0);
    return log_bound >= std::log(1e-9 / 2);
}

}  // namespace adit::farm
