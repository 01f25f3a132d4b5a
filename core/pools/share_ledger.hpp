// The account of one pool's shares.
#pragma once

#include "algorithms/algorithm.hpp"
#include "base/clock.hpp"
#include "pools/dialects/events.hpp"
#include "pools/job.hpp"

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace adit::pools {

/// Follows one pool's shares from the verifier to their one outcome, across connections. It does no I/O and
/// reads no clock.
class ShareLedger {
public:
    static constexpr std::size_t max_live_jobs = 64;
    static constexpr std::size_t max_waiting = 256;
    static constexpr std::chrono::seconds max_wait{60};

    struct Submission {
        std::uint64_t ticket = 0;
        Share share;  ///< Its job is one that the pool knows now.
    };

    ShareLedger(algorithms::Algorithm algorithm, std::function<void(ShareOutcome)> report)
        : algorithm_{algorithm}, report_{std::move(report)} {}

    void add_job(std::shared_ptr<const Job> job);
    void forget_jobs() { live_jobs_.clear(); }

    void add_share(Share share, Time now);

    /// Takes the oldest waiting share that can still be valid, and counts it as sent. Older ones are given
    /// up.
    std::optional<Submission> take_next();

    /// Reports the share's outcome. Returns false if the answer says nothing about the rig, as when a node
    /// calls a late share invalid.
    bool record_answer(const ShareAnswer& answer);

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
    void drop_excess_waiting();

    algorithms::Algorithm algorithm_;
    std::function<void(ShareOutcome)> report_;
    std::deque<std::shared_ptr<const Job>> live_jobs_;  ///< The newest comes first.
    std::map<std::uint64_t, Entry> waiting_;            ///< By ticket, which is the order of finding.
    std::map<std::uint64_t, Entry> sent_;
    std::uint64_t last_ticket_ = 0;
};

/// Watches for shares that a pool refuses one after another.
class RejectRun {
public:
    static constexpr int length_to_report = 5;

    /// Gives the commonest cause each time another length_to_report have been refused in a row.
    std::optional<RejectCause> record(const ShareAnswer& answer);

    /// Returns the pool's words for the last refusal whose cause was `other`.
    const std::string& other_reason() const { return other_reason_; }

private:
    std::map<RejectCause, int> counts_;
    int length_ = 0;
    std::string other_reason_;
};

/// Says what a run with this cause probably means, and what to check.
std::string explain_run(RejectCause cause, algorithms::Algorithm algorithm, const std::string& other_reason);

}  // namespace adit::pools
