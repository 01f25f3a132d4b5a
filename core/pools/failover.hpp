#pragma once

#include "base/back_off.hpp"
#include "pools/pool_link.hpp"

#include <random>

namespace adit::pools {

/// Decides which pool is in use. The pools ranked before it are tried now and then on a second connection,
/// and so are all others while it does not pay. Mining moves only to a pool that has shown that it works.
class Failover {
public:
    /// They may be called from within a call to the failover, and must not call back.
    struct Handlers {
        std::function<void(std::size_t pool, std::shared_ptr<const Job>)> on_job;
        std::function<void(ShareOutcome)> on_outcome;
        std::function<void(log::Level, const std::string&)> on_notice;
        std::function<std::string(const algorithms::Work&)> why_unusable;
    };

    Failover(net::Network& network, algorithms::Algorithm algorithm, std::vector<PoolSettings> pools,
             std::uint64_t seed, Handlers handlers);
    ~Failover();

    void submit(Share share);
    void set_hashrate(double hashrate);
    void prefer(std::size_t place, PoolClient::PreferHandler on_result);

    const PoolClient::Earnings& earnings() const { return earnings_; }

private:
    struct Pool;

    struct PreferRequest {
        std::size_t place = 0;
        Time deadline;
        PoolClient::PreferHandler on_result;
    };

    void on_job(Pool& pool);
    void on_outcome(Pool& pool, const ShareOutcome& outcome);
    void on_down(Pool& pool, const PoolLink::Ending& ending);
    void on_current_down(const PoolLink::Ending& ending);

    /// Does all that is due, and sets the timer for what comes next.
    void review();
    void review_current();
    /// Returns whether mining should move to it.
    bool review_other(Pool& pool, int better_candidates);
    bool review_candidate(Pool& pool);
    /// False until that time, for which it sets the timer.
    bool is_due(Time time);

    void use(Pool& pool, Duration delay);
    void move_to(Pool& pool);
    void end_trial(Pool& pool, const std::string& reason, bool gave_work);
    void postpone(Pool& pool, bool gave_work);
    void publish();
    void answer_requests(const Pool& pool, const std::string& failure);

    std::string fault_of(const Pool& pool) const;
    std::string problem_of(const Pool& pool) const;
    std::string doubt() const;
    bool is_worth_leaving() const;
    bool may_return_to(const Pool& pool) const;
    std::size_t rank_of(const Pool& pool) const;
    Duration retry_wait(BackOff& back_off, const Pool& pool);
    void notify(log::Level severity, Pool& pool, const std::string& text);

    Clock& clock_;
    Handlers handlers_;
    std::mt19937_64 random_;
    std::vector<std::unique_ptr<Pool>> pools_;
    std::vector<Pool*> ranking_;  ///< the most preferred first

    Pool* current_ = nullptr;
    Time connect_at_;         ///< of the current pool's present or next connection
    Time in_use_since_;       ///< over any number of connections
    int unproved_drops_ = 0;  ///< of the current pool
    bool is_announced_ = false;
    BackOff outage_wait_;  ///< between rounds through the whole list
    std::optional<Time> searching_since_;
    bool was_found_by_search_ = false;
    std::optional<Time> reconnect_at_;
    BackOff reconnect_wait_;

    Pool* tested_ = nullptr;  ///< the cards mine for it until they have found one share
    Time tested_since_;
    std::shared_ptr<const Job> published_;
    PoolClient::Earnings earnings_;
    double hashrate_ = 0;
    std::vector<PreferRequest> prefer_requests_;
    Time next_review_;
    Timer timer_;
};

}  // namespace adit::pools
