#include "pools/failover.hpp"

#include "pools/pool_standing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace adit::pools {
namespace {

using namespace std::chrono_literals;
using log::Level;

constexpr Duration longest_retry_wait = 30s;
/// A pool that drops this many connections in a row without proving itself is left for the next one.
constexpr int max_unproved_drops = 3;
/// Before a return, a pool must hold a job for its return_interval, but for no longer than this.
constexpr Duration longest_trial = 10s;
/// A pool that is left stays connected this long, for the shares that are still on their way to it.
constexpr Duration leaving_time = 5s;
/// In a search, each pool is tried this much earlier than the next in the ranking.
constexpr Duration head_start = 2s;
/// Each failed return doubles the wait for the next, up to this many times return_interval.
constexpr int max_return_intervals = 32;
/// A pool's earlier failed trials are forgotten once it has been the current one for this long.
constexpr Duration time_to_forget_failures = 10min;
/// The owner is told of a share test only if it takes longer than this.
constexpr Duration brief_share_test = 1min;
/// A command to prefer a pool must be answered within the time that the API gives a request.
constexpr Duration prefer_timeout = 8s;

}  // namespace

struct Failover::Pool {
    Pool(net::Network& network, algorithms::Algorithm algorithm, const PoolSettings& settings,
         std::size_t place_in_list, const Hash256& client_id, PoolLink::Handlers handlers)
        : place{place_in_list},
          name{display_name(settings.url)},
          link{network, algorithm, settings, place, client_id, std::move(handlers)},
          standing{settings.timeouts, algorithm.row().block_time} {}

    /// A pool that is leaving is no longer wanted, but stays connected until close_at.
    enum class State { closed, open, leaving };
    enum class ShareTest { none, awaiting_answer, failed };

    bool has_job() const { return link.job() != nullptr; }
    bool is_faulty() const { return standing.loses_shares() || standing.is_frozen(); }

    void open() {
        state = State::open;
        link.open();
    }

    void close() {
        record_closed();
        link.close();
    }

    void record_closed() {
        state = State::closed;
        share_test = ShareTest::none;
        working_since.reset();
    }

    void record_failure(std::string reason, bool had_job) {
        failure = std::move(reason);
        failed_with_job = had_job;
    }

    void leave(Time now) {
        close_at = has_job() ? now + leaving_time : now;
        if (state == State::open) {
            state = State::leaving;
        }
    }

    const std::size_t place;
    const std::string name;
    PoolLink link;
    PoolStanding standing;
    State state = State::closed;
    ShareTest share_test = ShareTest::none;
    bool is_preferred_by_owner = false;  ///< It skips all waits until it works or fails.
    std::optional<Time> working_since;   ///< When the present connection gave its first job.
    std::string failure;                 ///< Why it last failed. A new connection's first job clears it.
    bool failed_with_job = false;        ///< That failure was in its work, and not in the connection.
    Time close_at;
    Time return_at = Time::min();  ///< The earliest time of its next trial for a return.
    Time search_at = Time::min();  ///< The earliest time of its next trial in a search.
    BackOff return_wait;
    BackOff search_wait;
    RateLimit notices{30, 2s};
    std::size_t notices_left_out = 0;
};

Failover::Failover(net::Network& network, algorithms::Algorithm algorithm, std::vector<PoolSettings> pools,
                   PoolObserver& observer, std::uint64_t seed)
    : clock_{network.clock()}, observer_{observer}, random_{seed}, review_timer_{clock_} {
    if (pools.empty()) {
        throw std::invalid_argument{"there is no pool to mine on"};
    }
    Hash256 client_id{};
    std::ranges::generate(client_id, [this] { return static_cast<std::uint8_t>(random_()); });
    for (std::size_t place = 0; place < pools.size(); ++place) {
        PoolLink::Handlers link_handlers{
            .on_job = [this, place] { on_job(*pools_[place]); },
            .on_down = [this, place](const auto& ending) { on_down(*pools_[place], ending); },
            .on_outcome = [this, place](const auto& outcome) { on_outcome(*pools_[place], outcome); },
            .on_notice = [this,
                          place](const auto& notice) { notify(notice.level, *pools_[place], notice.text); },
            .on_reject_run =
                [this, place](const auto& text) {
                    observer_.on_reject_run(pools_[place]->name + ": " + text);
                }};
        pools_.push_back(std::make_unique<Pool>(network, algorithm, pools[place], place, client_id,
                                                std::move(link_handlers)));
        ranking_.push_back(pools_.back().get());
    }
    make_current(*ranking_.front(), {});
    review_timer_.start({}, [this] { review(); });
}

Failover::~Failover() = default;

void Failover::submit(Share share) {
    Pool& pool = *pools_.at(share.job->pool);
    if (&pool == share_test_pool_ && pool.share_test == Pool::ShareTest::none) {
        pool.share_test = Pool::ShareTest::awaiting_answer;
        // The cards go back to the current pool while the answer is awaited, unless that pays nothing either.
        if (earnings_.problem.empty()) {
            stop_share_test(pool);
        }
        publish_job();
    }
    pool.link.submit(std::move(share));
}

void Failover::set_hashrate(double hashrate) {
    hashrate_ = hashrate;
    current_->link.report_hashrate(hashrate);
}

void Failover::prefer(std::size_t place, PoolClient::PreferHandler on_result) {
    Pool& pool = *pools_.at(place);
    std::ranges::sort(ranking_, {},
                      [&](const Pool* other) { return std::pair{other != &pool, other->place}; });
    for (Pool* other : ranking_) {
        other->is_preferred_by_owner = other == &pool && other != current_;
    }
    prefer_requests_.push_back({place, clock_.now() + prefer_timeout, std::move(on_result)});
    if (!current_->has_job()) {
        make_current(pool, {});
    }
    review();
}

void Failover::on_job(Pool& pool) {
    const Time now = clock_.now();
    if (const auto& job = pool.link.job()) {
        pool.standing.record_job(job->work.header, !pool.working_since, now);
        if (!pool.working_since) {
            pool.working_since = now;
            pool.failure.clear();
        }
    } else {
        pool.working_since.reset();
        // The pool has redirected us, so a new connection begins.
        if (&pool == current_) {
            connect_at_ = now;
        }
    }
    review();
}

void Failover::on_outcome(Pool& pool, const ShareOutcome& outcome) {
    const bool is_test = pool.share_test == Pool::ShareTest::awaiting_answer;
    const bool accepted = outcome.verdict == Verdict::accepted;
    // A share that never left says nothing of the pool, unless its jobs end faster than shares can follow.
    if (outcome.was_sent || (outcome.verdict == Verdict::stale && (is_test || &pool == current_))) {
        pool.standing.record_share(outcome.verdict, clock_.now());
    }
    if (is_test) {
        pool.share_test = accepted ? Pool::ShareTest::none : Pool::ShareTest::failed;
    }
    // The review has to wait, since it could close the link while this is within a call to it.
    if (is_test || pool.standing.loses_shares()) {
        next_review_ = clock_.now();
        review_timer_.start({}, [this] { review(); });
    }
    observer_.on_outcome(outcome);
}

void Failover::on_down(Pool& pool, const PoolLink::Ending& ending) {
    const bool was_on_trial = pool.state == Pool::State::open;
    pool.record_closed();
    if (&pool == current_) {
        fail_prefer_requests(pool, ending.failure.reason);
        on_current_down(ending);
    } else if (was_on_trial) {
        fail_trial(pool, ending.failure.reason, ending.gave_work);
    }
    review();
}

/// Chooses between connecting to the same pool again and going on to the next in the ranking.
void Failover::on_current_down(const PoolLink::Ending& ending) {
    using enum Failure::Kind;
    Pool& pool = *current_;
    // A pool that was working gets another try before the next, so that its waiting shares reach it.
    const bool dropped = ending.gave_work && (ending.failure.kind == closed || ending.failure.kind == silent);
    unproved_drops_ = ending.proved ? 0 : std::min(unproved_drops_ + 1, max_unproved_drops);
    const bool stay = dropped && unproved_drops_ < max_unproved_drops;
    Pool& next = stay ? pool : *ranking_[(rank_of(pool) + 1) % ranking_.size()];
    if (!stay) {
        pool.record_failure(ending.failure.reason, false);
    }

    // There is a pause only where a round through the list ends, or the same pool is tried again.
    const Duration delay = rank_of(next) <= rank_of(pool) ? retry_wait(outage_wait_, next) : Duration{};
    const auto tenths = std::chrono::ceil<std::chrono::duration<int, std::deci>>(delay).count();
    const auto when = tenths > 0 ? fmt::format(" in {}.{} s", tenths / 10, tenths % 10) : "";
    notify(Level::warning, pool,
           ending.failure.reason + "; trying " + (&next == &pool ? "again" : next.name) + when);
    if (&next != &pool) {
        pool.standing.record_leaving(ending.gave_work && ending.failure.kind == no_work);
        postpone_trials(pool, ending.gave_work);
    }
    make_current(next, delay);
}

/// Does all that is due, and sets the timer for what comes next.
void Failover::review() {
    next_review_ = clock_.now() + 1s;
    review_current();
    int pools_before = 0;
    for (Pool* pool : ranking_) {
        if (pool == current_) {
            continue;
        }
        open_or_close_trial(*pool, pools_before++);
        if (passes_trial(*pool)) {
            move_to(*pool);
            review();
            return;
        }
    }
    publish_job();
    answer_due_prefer_requests();
    review_timer_.start(next_review_ - clock_.now(), [this] { review(); });
}

/// Connects to the current pool when that is due, judges whether it pays, and starts or ends a search.
void Failover::review_current() {
    const Time now = clock_.now();
    Pool& pool = *current_;
    if (pool.state == Pool::State::closed && is_due(connect_at_)) {
        pool.open();
    }
    earnings_.problem.clear();
    if (pool.has_job()) {
        pool.standing.check_age_of_job(now);
        earnings_.problem = problem_of(pool);
    }
    searching_since_ = needs_search() ? searching_since_.value_or(now) : std::optional<Time>{};
    reconnect_if_faulty();
}

bool Failover::needs_search() const {
    const Time now = clock_.now();
    const Pool& pool = *current_;
    if (!pool.has_job()) {
        const PoolTimeouts& timeouts = pool.link.settings().timeouts;
        return searching_since_ || now - connect_at_ >= timeouts.connect + 2 * timeouts.response;
    }
    // The pool that a search has found may be frozen too, which shows sooner if the others stay connected.
    const bool is_unproved =
        was_found_by_search_ && !pool.standing.has_renewed_job() && now - current_since_ < 1min;
    return !earnings_.problem.empty() || pool.standing.repeats_old_job(now) || is_unproved;
}

/// A new session, perhaps on another of the pool's servers, is the only cure that Adit can try.
void Failover::reconnect_if_faulty() {
    const Time now = clock_.now();
    Pool& pool = *current_;
    if (!pool.is_faulty()) {
        reconnect_at_.reset();
        reconnect_wait_.reset();
    } else if (!reconnect_at_) {
        reconnect_at_ = now + reconnect_wait_.next(1min, 10min);
    } else if (pool.has_job() && now >= *reconnect_at_) {
        reconnect_at_.reset();
        pool.close();
        connect_at_ = now;
        pool.open();
    }
}

/// Keeps a pool other than the current one connected for as long as there is a reason for a trial.
void Failover::open_or_close_trial(Pool& pool, int pools_before_it) {
    // A faulty pool joins a search only once mining would really move to it.
    const bool is_in_search = searching_since_ && (is_current_worth_leaving() || !pool.is_faulty());
    const bool is_return_due = may_return_to(pool) && is_due(pool.return_at);
    if (!pool.is_preferred_by_owner) {
        if (pool.state == Pool::State::open && !is_in_search && !is_return_due) {
            pool.leave(clock_.now());
        }
        if (pool.state == Pool::State::leaving && is_due(pool.close_at)) {
            pool.close();
        }
    }
    const bool is_search_due =
        is_in_search && is_due(std::max(pool.search_at, *searching_since_ + pools_before_it * head_start));
    if (pool.is_preferred_by_owner ||
        (pool.state == Pool::State::closed && (is_return_due || is_search_due))) {
        pool.open();
    }
}

/// Returns whether mining should move to the pool now. It may also fail the trial, or start a share test.
bool Failover::passes_trial(Pool& pool) {
    if (pool.state != Pool::State::open || !pool.has_job()) {
        stop_share_test(pool);
        return false;
    }
    const Time now = clock_.now();
    pool.standing.check_age_of_job(now);
    const bool stays_frozen = pool.standing.is_frozen() && !searching_since_ &&
                              now - *pool.working_since >= pool.standing.no_work_limit();
    if (pool.share_test == Pool::ShareTest::failed ||
        !observer_.why_unusable(pool.link.job()->work).empty() || stays_frozen) {
        fail_trial(pool, fault_of(pool), true);
        return false;
    }
    const bool has_old_job =
        pool.standing.is_frozen() || (pool.standing.is_overdue(now) && !pool.is_preferred_by_owner);
    if (!has_reason_to_move_to(pool) || has_old_job) {
        stop_share_test(pool);
        return false;
    }
    // Only a share can show that the pool takes shares again, and a failed test costs only that one.
    if (pool.standing.loses_shares() && pool.share_test == Pool::ShareTest::none &&
        share_test_pool_ == nullptr) {
        share_test_pool_ = &pool;
        share_test_since_ = now;
    }
    return !pool.standing.loses_shares();
}

/// Takes a pool on trial that has a job.
bool Failover::has_reason_to_move_to(const Pool& pool) {
    // The current pool's job may be old only because the chain is quiet. Then no pool has a new one.
    const bool needs_fresh_job = current_->has_job() && earnings_.problem.empty();
    const bool ends_search =
        is_current_worth_leaving() && (!needs_fresh_job || pool.standing.has_fresh_job());
    // Before a return, the pool must hold its job for a while, unless the cards have nothing else to do.
    const Duration trial_time = std::min<Duration>(pool.link.settings().return_interval, longest_trial);
    const bool is_return = may_return_to(pool) && clock_.now() >= pool.return_at &&
                           (!current_->has_job() || is_due(*pool.working_since + trial_time));
    return pool.is_preferred_by_owner || ends_search || is_return;
}

/// Returns whether the time has come. If it has not, this makes sure that a review will run then.
bool Failover::is_due(Time time) {
    if (time <= clock_.now()) {
        return true;
    }
    next_review_ = std::min(next_review_, time);
    return false;
}

/// The next review connects to the pool if need be, but not before the delay has passed.
void Failover::make_current(Pool& pool, Duration connect_delay) {
    const Time now = clock_.now();
    if (Pool* left = std::exchange(current_, &pool); left != &pool) {
        if (left != nullptr) {
            left->leave(now);
        }
        current_since_ = now;
        unproved_drops_ = 0;
        searching_since_.reset();
        was_found_by_search_ = false;
        reconnect_at_.reset();
    }
    if (pool.state == Pool::State::leaving) {
        pool.state = Pool::State::open;
    }
    pool.share_test = Pool::ShareTest::none;
    pool.is_preferred_by_owner = false;
    stop_share_test(pool);
    connect_at_ = now + connect_delay;
    is_announced_ = false;
}

/// Makes a pool that has passed its trial the current one, and tells the owner why.
void Failover::move_to(Pool& pool) {
    Pool& left = *current_;
    const bool gave_work = left.has_job();
    const bool ends_search = !pool.is_preferred_by_owner && is_current_worth_leaving();
    if (ends_search) {
        left.standing.record_leaving(gave_work && left.standing.is_overdue(clock_.now()));
        left.record_failure(gave_work ? fault_of(left) : "it has given no job", gave_work);
        notify(Level::warning, left, left.failure + "; moving to " + pool.name);
        postpone_trials(left, gave_work);
    } else if (!pool.is_preferred_by_owner) {
        notify(Level::info, pool, "it works again, so returning to it");
    }
    make_current(pool, {});
    was_found_by_search_ = ends_search;
}

void Failover::fail_trial(Pool& pool, const std::string& reason, bool gave_work) {
    notify(std::exchange(pool.is_preferred_by_owner, false) ? Level::warning : Level::debug, pool,
           "not usable yet: " + reason);
    fail_prefer_requests(pool, reason);
    pool.record_failure(reason, pool.has_job());
    stop_share_test(pool);
    pool.close();
    postpone_trials(pool, gave_work);
}

/// Sets when a pool that has failed may be tried again. Trying one that gives no job costs the rig nothing,
/// so only the other failures lengthen the wait for a return.
void Failover::postpone_trials(Pool& pool, bool gave_work) {
    const Time now = clock_.now();
    if (&pool == current_ && now - current_since_ >= time_to_forget_failures) {
        pool.return_wait.reset();
        pool.search_wait.reset();
    }
    const Duration interval = pool.link.settings().return_interval;
    pool.return_at =
        now + (gave_work ? pool.return_wait.next(interval, max_return_intervals * interval) : interval);
    pool.search_at = now + retry_wait(pool.search_wait, pool);
}

void Failover::stop_share_test(const Pool& pool) {
    if (share_test_pool_ == &pool) {
        share_test_pool_ = nullptr;
    }
}

/// Gives the cards the job that they should mine, if that has changed, and brings the earnings up to date.
void Failover::publish_job() {
    PoolLink& link = current_->link;
    if (link.job() && !is_announced_) {
        outage_wait_.reset();
        notify(Level::info, *current_, "connected, speaking " + std::string{name_of(link.dialect())});
    }
    is_announced_ = link.job() != nullptr;
    link.report_hashrate(hashrate_);

    const Pool& mined = share_test_pool_ != nullptr ? *share_test_pool_ : *current_;
    if (share_test_pool_ != nullptr && !link.job()) {
        earnings_.problem = problem_of(*share_test_pool_);
    }
    earnings_.doubt = doubt();
    if (std::exchange(published_job_, mined.link.job()) != mined.link.job()) {
        observer_.on_job(mined.place, published_job_);
    }
}

/// Answers each command to prefer a pool once that pool is being mined, or the command's time is up.
void Failover::answer_due_prefer_requests() {
    std::erase_if(prefer_requests_, [this](const PreferRequest& request) {
        const Pool& pool = *pools_[request.place];
        const std::string fault = pool.has_job() ? fault_of(pool) : "it has given no job so far";
        const bool is_mined = &pool == current_ && pool.has_job();
        if (!is_mined && !is_due(request.deadline)) {
            return false;
        }
        request.on_result(is_mined || !fault.empty() ? fault : "another pool was preferred since");
        return true;
    });
}

void Failover::fail_prefer_requests(const Pool& pool, const std::string& failure) {
    std::erase_if(prefer_requests_, [&](const PreferRequest& request) {
        if (request.place == pool.place) {
            request.on_result(failure);
        }
        return request.place == pool.place;
    });
}

/// Says why a pool that has a job does not pay. The text is empty if it pays, as far as is known.
std::string Failover::fault_of(const Pool& pool) const {
    if (std::string why = observer_.why_unusable(pool.link.job()->work); !why.empty()) {
        return why;
    }
    if (pool.standing.loses_shares()) {
        return "it does not accept our shares";
    }
    return pool.standing.is_frozen() ? "it sends no new jobs" : "";
}

std::string Failover::problem_of(const Pool& pool) const {
    const std::string fault = fault_of(pool);
    return fault.empty() ? fault : pool.name + " does not pay, since " + fault;
}

bool Failover::is_current_worth_leaving() const {
    return searching_since_ && (!current_->has_job() || !earnings_.problem.empty() ||
                                current_->standing.is_overdue(clock_.now()));
}

bool Failover::may_return_to(const Pool& pool) const {
    return rank_of(pool) < rank_of(*current_) && pool.link.settings().return_interval > 0s;
}

/// Says why the work may be going unpaid, where that is not yet certain.
std::string Failover::doubt() const {
    const Time now = clock_.now();
    if (share_test_pool_ != nullptr) {
        return now - share_test_since_ >= brief_share_test
                   ? "testing " + share_test_pool_->name + " with one share"
                   : "";
    }
    if (current_->standing.is_losing_streak()) {
        return current_->name + " has not accepted several recent shares";
    }
    return current_->standing.is_overdue(now) ? current_->name + " keeps resending an old job" : "";
}

PoolCondition Failover::condition_of(std::size_t place) const {
    const Pool& pool = *pools_.at(place);
    PoolCondition condition{.is_preferred = &pool == ranking_.front()};
    if (pool.has_job()) {
        condition.problem = fault_of(pool);
        const PoolState if_sound = &pool == current_ ? PoolState::mining : PoolState::standby;
        condition.state = condition.problem.empty() ? if_sound : PoolState::unpaid;
    } else if (!pool.failure.empty()) {
        condition.problem = pool.failure;
        condition.state = pool.failed_with_job ? PoolState::unpaid : PoolState::dead;
    } else if (&pool == current_ || pool.state == Pool::State::open) {
        condition.state = PoolState::connecting;
    }
    if (const auto next_try = next_try_of(pool); next_try && *next_try > clock_.now()) {
        condition.retry_in = std::chrono::ceil<std::chrono::seconds>(*next_try - clock_.now());
    }
    return condition;
}

std::optional<Time> Failover::next_try_of(const Pool& pool) const {
    if (pool.state == Pool::State::open) {
        return std::nullopt;
    }
    if (&pool == current_) {
        return connect_at_;
    }
    if (is_current_worth_leaving()) {
        return pool.search_at;
    }
    return may_return_to(pool) ? std::optional{pool.return_at} : std::nullopt;
}

std::size_t Failover::rank_of(const Pool& pool) const {
    return static_cast<std::size_t>(std::ranges::find(ranking_, &pool) - ranking_.begin());
}

/// Returns a random wait between half of the back-off's and all of it, so that the rigs of a farm do not all
/// come back at once.
Duration Failover::retry_wait(BackOff& back_off, const Pool& pool) {
    const Duration first = std::max(pool.link.settings().retry_delay, 1ms);
    const Duration full = back_off.next(first, std::max(first, longest_retry_wait));
    return Duration{std::uniform_int_distribution{full.count() / 2, full.count()}(random_)};
}

void Failover::notify(Level level, Pool& pool, const std::string& text) {
    // The rate of debug notices is bounded for each connection, and they must not crowd out the others.
    if (level == Level::debug) {
        observer_.on_notice(level, pool.name + ": " + text);
    } else if (pool.notices.allow(clock_.now())) {
        const auto left_out = std::exchange(pool.notices_left_out, 0);
        const auto aside = " (" + std::to_string(left_out) + " earlier notices were left out)";
        observer_.on_notice(level, pool.name + ": " + text + (left_out > 0 ? aside : ""));
    } else {
        ++pool.notices_left_out;
    }
}

}  // namespace adit::pools
