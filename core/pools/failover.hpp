// Decides which pool of the list the cards mine for.
//
// One pool is the *current* one. When its connection ends, the next in the ranking takes its place. Mining
// also moves while the current pool is connected, but only to a pool that has given a job on a second
// connection, which is called a *trial*. There are three reasons for a trial:
//   - A *return*: a pool that ranks before the current one is tried again now and then.
//   - A *search*: the current pool seems not to pay, so all the others are tried, the best first.
//   - The owner has asked to prefer the pool.
// A pool that has lost our shares must also pass a *share test*: the cards mine for it until they find one
// share, and it must accept that.
#pragma once

#include "base/pacing.hpp"
#include "pools/pool_client.hpp"
#include "pools/pool_link.hpp"

#include <random>

namespace adit::pools {

/// Events only record what has happened. review() then makes the decisions, and runs at least once a second.
class Failover {
public:
    /// Unlike the client, this may call the observer from within a call to it. The observer must not call
    /// back.
    Failover(net::Network& network, algorithms::Algorithm algorithm, std::vector<PoolSettings> pools,
             PoolObserver& observer, std::uint64_t seed);
    ~Failover();

    // PoolClient describes these.
    void submit(Share share);
    void set_hashrate(double hashrate);
    void prefer(std::size_t place, PoolClient::PreferHandler on_result);
    const PoolClient::Earnings& earnings() const { return earnings_; }
    PoolCondition condition_of(std::size_t place) const;

private:
    struct Pool;

    struct PreferRequest {
        std::size_t place = 0;
        Time deadline;
        PoolClient::PreferHandler on_result;
    };

    // Events from the pools' links.
    void on_job(Pool& pool);
    void on_outcome(Pool& pool, const ShareOutcome& outcome);
    void on_down(Pool& pool, const PoolLink::Ending& ending);
    void on_current_down(const PoolLink::Ending& ending);

    // Decisions.
    void review();
    void review_current();
    bool needs_search() const;
    void reconnect_if_faulty();
    void open_or_close_trial(Pool& pool, int pools_before_it);
    bool passes_trial(Pool& pool);
    bool has_reason_to_move_to(const Pool& pool);
    bool is_due(Time time);

    // Actions.
    void make_current(Pool& pool, Duration connect_delay);
    void move_to(Pool& pool);
    void fail_trial(Pool& pool, const std::string& reason, bool gave_work);
    void postpone_trials(Pool& pool, bool gave_work);
    void stop_share_test(const Pool& pool);
    void publish_job();
    void answer_due_prefer_requests();
    void fail_prefer_requests(const Pool& pool, const std::string& failure);
    void notify(log::Level level, Pool& pool, const std::string& text);

    // Questions.
    std::string fault_of(const Pool& pool) const;
    std::string problem_of(const Pool& pool) const;
    std::string doubt() const;
    std::optional<Time> next_try_of(const Pool& pool) const;
    bool is_current_worth_leaving() const;
    bool may_return_to(const Pool& pool) const;
    std::size_t rank_of(const Pool& pool) const;
    Duration retry_wait(BackOff& back_off, const Pool& pool);

    Clock& clock_;
    PoolObserver& observer_;
    std::mt19937_64 random_;
    std::vector<std::unique_ptr<Pool>> pools_;  ///< In the order of the list.
    std::vector<Pool*> ranking_;                ///< The most preferred comes first.

    Pool* current_ = nullptr;
    Time current_since_;         ///< When it became the current pool, however often it has connected since.
    Time connect_at_;            ///< When its present connection began, or its next one will.
    int unproved_drops_ = 0;     ///< How many of its connections in a row have ended before it proved itself.
    bool is_announced_ = false;  ///< The log has told of its present connection.
    bool was_found_by_search_ = false;
    std::optional<Time> searching_since_;
    std::optional<Time> reconnect_at_;  ///< When to try a new session, while it is faulty.
    BackOff reconnect_wait_;
    BackOff outage_wait_;  ///< The pause between rounds through the whole list.

    Pool* share_test_pool_ = nullptr;  ///< The cards mine for this pool, if any, in place of the current one.
    Time share_test_since_;
    std::shared_ptr<const Job> published_job_;
    PoolClient::Earnings earnings_;
    double hashrate_ = 0;
    std::vector<PreferRequest> prefer_requests_;
    Time next_review_;
    Timer review_timer_;
};

}  // namespace adit::pools
