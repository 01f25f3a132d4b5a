#pragma once

#include "algorithms/algorithm.hpp"
#include "base/clock.hpp"
#include "pools/dialects/events.hpp"
#include "pools/pool_client.hpp"

#include <deque>
#include <functional>
#include <map>

namespace adit::pools {

/// Follows one pool's shares from the verifier to their one outcome, across connections. No I/O, no clock.
class ShareLedger {
public:
    static constexpr std::size_t max_live_jobs = 64;
    static constexpr std::size_t max_waiting = 256;
    static constexpr std::chrono::seconds max_wait{60};

    struct Submission {
        std::uint64_t ticket = 0;
        Share share;  ///< for a job that the pool knows now
    };

    ShareLedger(algorithms::Algorithm algorithm, std::function<void(ShareOutcome)> report)
        : algorithm_{algorithm}, report_{std::move(report)} {}

    void add_job(std::shared_ptr<const Job> job);
    void forget_jobs() { live_jobs_.clear(); }

    void add_share(Share share, Time now);

    /// The oldest waiting share that can still be valid, which then counts as sent. Older ones are given up.
    std::optional<Submission> take_next();

    /// Returns false if the answer says nothing about the rig: nodes call a share invalid when it is late.
    bool settle(const ShareAnswer& answer);

    /// Shares that were never written wait for the next connection. The other unanswered ones may have
    /// arrived, and pools ban for duplicates, so those are given up.
    void lose_connection(const std::vector<std::uint64_t>& unwritten);

    /// Gives up on shares that have waited too long.
    void expire(Time now);
    std::optional<Time> next_expiry() const;

private:
    struct Entry {
        Share share;
        Time found;
    };

    std::shared_ptr<const Job> live_job_for(const Share& share) const;
    Entry take_oldest_waiting();
    void give_up(const Entry& entry, Verdict verdict, const std::string& reason);
    void trim();

    algorithms::Algorithm algorithm_;
    std::function<void(ShareOutcome)> report_;
    std::deque<std::shared_ptr<const Job>> live_jobs_;  ///< newest first
    std::map<std::uint64_t, Entry> waiting_;            ///< by ticket, which is the order found
    std::map<std::uint64_t, Entry> sent_;
    std::uint64_t last_ticket_ = 0;
};

}  // namespace adit::pools
