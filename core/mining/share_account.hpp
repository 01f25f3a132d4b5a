// The totals of cards and groups. They are kept apart from the miners and sources, which a reload replaces.
#pragma once

#include "base/clock.hpp"
#include "mining/status.hpp"

#include <deque>

namespace adit::mining {

/// Counts shares, and measures the hashrate that the accepted ones stand for.
class ShareAccount {
public:
    /// A lone card needs hours for a useful margin.
    static constexpr std::chrono::hours window{6};
    static constexpr std::chrono::minutes step{5};

    /// The effective rate counts from the first call, which leaves out the build of the first DAG.
    void note_hashing(Time now) { began_ = began_.value_or(now); }
    void add(const pools::ShareOutcome& outcome, Time now);
    /// Forgets the rate and the best share, which mean nothing for another algorithm.
    void change_algorithm();

    const ShareCounts& counts() const { return counts_; }
    /// It is empty until a share has been accepted.
    std::optional<EffectiveRate> effective_rate(Time now) const;

private:
    /// Sums the pool's difficulty over the accepted shares of one step.
    struct Step {
        Time began;
        double hashes = 0;
        double squares = 0;
    };

    Time step_at(Time time) const { return time - (time - *began_) % step; }

    ShareCounts counts_;
    std::optional<Time> began_;
    std::deque<Step> steps_;
    double last_job_hashes_ = 0;
};

struct CardTotals {
    std::string algorithm;
    ShareAccount shares;
    // These three are of the card's earlier miners.
    std::uint64_t hashes = 0;
    std::uint64_t wrong_results = 0;
    std::uint64_t restarts = 0;
};

struct GroupTotals {
    ShareAccount shares;
    std::map<std::string, ShareCounts> by_pool;  ///< The key names the pool and the account there.
    std::uint64_t pool_switches = 0;
    std::uint64_t epoch_changes = 0;
};

}  // namespace adit::mining
