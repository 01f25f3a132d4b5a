#pragma once

#include "farm/verify.hpp"

#include <random>
#include <unordered_set>
#include <vector>

namespace adit::farm {

/// Tests the hashes that a device claims against its hits at an easy target, which it cannot fake.
class Audit {
public:
    struct Outcome {
        std::uint64_t hits = 0;  ///< distinct, and with the right closing hash
        std::uint64_t wrong_hits = 0;
        std::uint64_t recomputed = 0;
        double verified_hashes = 0;
        double margin = 0;  ///< of verified_hashes, with 95% confidence
        /// No hit was wrong, and their number fits the claim. An honest device fails once in 10^9 audits.
        bool agrees = false;
    };

    Audit(const pow::Work& work, std::uint64_t seed) : work_(work), random_(seed) {}

    /// Takes a microsecond.
    void add(const Candidate& hit);

    /// Recomputes a random sample of the hits in full.
    Outcome conclude(const pow::LightDataset& dataset, std::uint64_t claimed_hashes) const;

private:
    static constexpr std::size_t sample_size = 64;

    pow::Work work_;
    std::mt19937_64 random_;
    std::unordered_set<std::uint64_t> nonces_;
    std::vector<Candidate> sample_;
    std::uint64_t wrong_ = 0;
};

/// Whether a Poisson count could stray so far from its mean more often than once in 10^9.
bool is_plausible(std::uint64_t count, double mean);

}  // namespace adit::farm
