#include "pools/failover.hpp"

#include "pools/pool_standing.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace adit::pools {
namespace {

using namespace std::chrono_literals;
using log::Level;

constexpr Duration longest_retry_wait = 30s;
constexpr int max_unproved_drops = 3;
/// How long a preferred pool must hold a job on the second connection.
constexpr Duration longest_trial = 10s;
/// How long a pool that was left stays connected, for the shares that are still on their way to it.
constexpr Duration farewell = 5s;
/// In a search for a pool that pays, each gets this head start over the next in the list.
constexpr Duration head_start = 2s;
/// Each failed return doubles the wait for the next, up to so many times return_interval.
constexpr int max_return_intervals = 32;
/// A pool that has served so long starts with a clean record of returns.
constexpr Duration good_service = 10min;
/// A test with one share is worth telling the owner of only if it takes longer.
constexpr Duration brief_test = 1min;
/// A command to prefer a pool is answered within the time that the API gives a request.
constexpr Duration prefer_patience = 8s;

}  // namespace

struct Failover::Pool {
    Pool(net::Network& network, algorithms::Algorithm algorithm, const PoolSettings& settings,
         std::size_t place_in_list, const Hash256& client_id, PoolLink::Handlers handlers)
        : place{place_in_list},
          name{display_name(settings.url)},
          link{network, algorithm, settings, place, client_id, std::move(handlers)},
          standing{settings.timeouts, algorithm.row().block_time} {}

    enum class State { closed, open, leaving };
    enum class Test { none, awaiting_answer, failed };

    void open() {
        state = State::open;
        link.open();
    }

    void close() {
        state = State::closed;
        test = Test::none;
        working_since.reset();
        link.close();
    }

    void leave(Time now) {
        close_at = link.job() ? now + farewell : now;
        state = state == State::closed ? state : State::leaving;
    }

    const std::size_t place;
    const std::string name;
    PoolLink link;
    PoolStanding standing;
    State state = State::closed;
    Test test = Test::none;
    bool is_preferred_by_owner = false;  ///< it skips all waits until it works or fails
    std::optional<Time> working_since;   ///< the present connection's first job
    Time close_at;
    Time return_at = Time::min();  ///< its next try while the current pool pays
    Time search_at = Time::min();  ///< its next try while the current pool does not
    BackOff return_wait;
    BackOff search_wait;
    RateLimit notices{30, 2s};
    std::size_t notices_left_out = 0;
};

Failover::Failover(net::Network& network, algorithms::Algorithm algorithm, std::vector<PoolSettings> pools,
                   std::uint64_t seed, Handlers handlers)
    : clock_{network.clock()}, handlers_{std::move(handlers)}, random_{seed}, timer_{clock_} {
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
                          place](const auto& said) { notify(said.severity, *pools_[place], said.text); },
            .on_reject_run =
                [this, place](const auto& text) {
                    handlers_.on_notice(log::Level::warning, pools_[place]->name + ": " + text);
                }};
        pools_.push_back(std::make_unique<Pool>(network, algorithm, pools[place], place, client_id,
                                                std::move(link_handlers)));
        ranking_.push_back(pools_.back().get());
    }
    use(*ranking_.front(), {});
    timer_.start({}, [this] { review(); });
}

Failover::~Failover() = default;

void Failover::submit(Share share) {
    Pool& pool = *pools_.at(share.job->pool);
    if (&pool == tested_ && pool.test == Pool::Test::none) {
        pool.test = Pool::Test::awaiting_answer;
        // The cards go back while the answer is awaited, unless they would earn nothing there either.
        tested_ = earnings_.problem.empty() ? nullptr : tested_;
        publish();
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
    prefer_requests_.push_back({place, clock_.now() + prefer_patience, std::move(on_result)});
    if (!current_->link.job()) {
        use(pool, {});
    }
    review();
}

void Failover::on_job(Pool& pool) {
    const Time now = clock_.now();
    if (const auto& job = pool.link.job()) {
        pool.standing.record_job(job->work.header, !pool.working_since, now);
        pool.working_since = pool.working_since.value_or(now);
    } else {
        pool.working_since.reset();
        connect_at_ = &pool == current_ ? now : connect_at_;
    }
    review();
}

void Failover::on_outcome(Pool& pool, const ShareOutcome& outcome) {
    const bool is_test = pool.test == Pool::Test::awaiting_answer;
    const bool accepted = outcome.verdict == Verdict::accepted;
    // A share that never left says nothing of the pool, unless its jobs end faster than shares can follow.
    if (outcome.was_sent || (outcome.verdict == Verdict::stale && (is_test || &pool == current_))) {
        pool.standing.record_share(outcome.verdict, clock_.now());
    }
    if (is_test) {
        pool.test = accepted ? Pool::Test::none : Pool::Test::failed;
    }
    // This may be within a call to the link, which a review could close.
    if (is_test || pool.standing.loses_shares()) {
        next_review_ = clock_.now();
        timer_.start({}, [this] { review(); });
    }
    handlers_.on_outcome(outcome);
}

void Failover::on_down(Pool& pool, const PoolLink::Ending& ending) {
    const bool was_on_trial = pool.state == Pool::State::open;
    pool.state = Pool::State::closed;
    pool.test = Pool::Test::none;
    pool.working_since.reset();
    if (&pool == current_) {
        answer_requests(pool, ending.failure.reason);
        on_current_down(ending);
    } else if (was_on_trial) {
        end_trial(pool, ending.failure.reason, ending.gave_work);
    }
    review();
}

void Failover::on_current_down(const PoolLink::Ending& ending) {
    using enum Failure::Kind;
    Pool& pool = *current_;
    // A pool that was working gets another try before the next, so that its waiting shares reach it.
    const bool dropped = ending.gave_work && (ending.failure.kind == closed || ending.failure.kind == silent);
    unproved_drops_ = ending.proved ? 0 : std::min(unproved_drops_ + 1, max_unproved_drops);
    const bool stay = dropped && unproved_drops_ < max_unproved_drops;
    Pool& next = stay ? pool : *ranking_[(rank_of(pool) + 1) % ranking_.size()];

    const Duration delay = rank_of(next) <= rank_of(pool) ? retry_wait(outage_wait_, next) : Duration{};
    const auto tenths = std::chrono::ceil<std::chrono::duration<int, std::deci>>(delay).count();
    const auto when = " in " + std::to_string(tenths / 10) + "." + std::to_string(tenths % 10) + " s";
    notify(log::Level::warning, pool,
           ending.failure.reason + "; trying " + (&next == &pool ? "again" : next.name) +
               (tenths > 0 ? when : ""));
    if (&next != &pool) {
        pool.standing.record_leaving(ending.gave_work && ending.failure.kind == no_work);
        postpone(pool, ending.gave_work);
    }
    use(next, delay);
}

void Failover::review() {
    next_review_ = clock_.now() + 1s;
    review_current();
    int better_candidates = 0;
    for (Pool* pool : ranking_) {
        if (pool != current_ && review_other(*pool, better_candidates++)) {
            move_to(*pool);
            review();
            return;
        }
    }
    publish();
    std::erase_if(prefer_requests_, [this](const PreferRequest& request) {
        const Pool& pool = *pools_[request.place];
        const std::string fault = pool.link.job() ? fault_of(pool) : "it has given no job so far";
        const bool is_settled = &pool == current_ && pool.link.job();
        if (!is_settled && !is_due(request.deadline)) {
            return false;
        }
        request.on_result(is_settled || !fault.empty() ? fault : "another pool was preferred since");
        return true;
    });
    timer_.start(next_review_ - clock_.now(), [this] { review(); });
}

void Failover::review_current() {
    const Time now = clock_.now();
    Pool& pool = *current_;
    if (pool.state == Pool::State::closed && is_due(connect_at_)) {
        pool.open();
    }
    const bool has_job = pool.link.job() != nullptr;
    if (has_job) {
        pool.standing.check_age_of_job(now);
    }
    earnings_.problem = has_job ? problem_of(pool) : "";

    const PoolTimeouts& timeouts = pool.link.settings().timeouts;
    // The pool that a search has found may be frozen too, which shows sooner if the others stay connected.
    const bool is_unproved =
        was_found_by_search_ && !pool.standing.has_renewed_job() && now - in_use_since_ < 1min;
    const bool is_searching =
        has_job ? !earnings_.problem.empty() || pool.standing.repeats_old_job(now) || is_unproved
                : searching_since_ || now - connect_at_ >= timeouts.connect + 2 * timeouts.response;
    searching_since_ = is_searching ? searching_since_.value_or(now) : std::optional<Time>{};

    // A new session, perhaps on another of the pool's servers, is the one cure that is in our hands.
    if (!pool.standing.loses_shares() && !pool.standing.is_frozen()) {
        reconnect_at_.reset();
        reconnect_wait_.reset();
    } else if (!reconnect_at_) {
        reconnect_at_ = now + reconnect_wait_.next(1min, 10min);
    } else if (has_job && now >= *reconnect_at_) {
        reconnect_at_.reset();
        pool.close();
        connect_at_ = now;
        pool.open();
    }
}

bool Failover::review_other(Pool& pool, int better_candidates) {
    // One that is known not to pay is tried early only if mining may move to it.
    const bool is_in_search =
        searching_since_ &&
        (is_worth_leaving() || !(pool.standing.loses_shares() || pool.standing.is_frozen()));
    const bool is_return_due = may_return_to(pool) && is_due(pool.return_at);
    if (pool.state == Pool::State::open && !is_in_search && !is_return_due && !pool.is_preferred_by_owner) {
        pool.leave(clock_.now());
    }
    if (pool.state == Pool::State::leaving && !pool.is_preferred_by_owner && is_due(pool.close_at)) {
        pool.close();
    }
    const bool is_search_due =
        is_in_search && is_due(std::max(pool.search_at, *searching_since_ + better_candidates * head_start));
    if (pool.is_preferred_by_owner ||
        (pool.state == Pool::State::closed && (is_return_due || is_search_due))) {
        pool.open();
    }
    const bool is_candidate = pool.state == Pool::State::open && pool.link.job();
    tested_ = tested_ == &pool && !is_candidate ? nullptr : tested_;
    return is_candidate && review_candidate(pool);
}

bool Failover::review_candidate(Pool& pool) {
    const Time now = clock_.now();
    const PoolSettings& settings = pool.link.settings();
    pool.standing.check_age_of_job(now);
    if (pool.test == Pool::Test::failed || !handlers_.why_unusable(pool.link.job()->work).empty() ||
        (pool.standing.is_frozen() && !searching_since_ &&
         now - *pool.working_since >= settings.timeouts.no_work)) {
        end_trial(pool, fault_of(pool), true);
        return false;
    }
    // The current pool's job may only be old because the chain is quiet. Then no pool has a new one.
    const bool needs_fresh_job = current_->link.job() && earnings_.problem.empty();
    const bool is_escape = is_worth_leaving() && (!needs_fresh_job || pool.standing.has_fresh_job());
    const bool is_return =
        may_return_to(pool) && now >= pool.return_at &&
        (!current_->link.job() ||
         is_due(*pool.working_since + std::min<Duration>(settings.return_interval, longest_trial)));
    const bool is_ready = pool.is_preferred_by_owner || is_escape || is_return;
    if (pool.standing.is_frozen() || (pool.standing.is_overdue(now) && !pool.is_preferred_by_owner) ||
        !is_ready) {
        tested_ = tested_ == &pool ? nullptr : tested_;
        return false;
    }
    // Only a share can show that shares are taken again, and one is all that a failed try then costs.
    if (pool.standing.loses_shares() && pool.test == Pool::Test::none && tested_ == nullptr) {
        tested_ = &pool;
        tested_since_ = now;
    }
    return !pool.standing.loses_shares();
}

bool Failover::is_due(Time time) {
    if (time <= clock_.now()) {
        return true;
    }
    next_review_ = std::min(next_review_, time);
    return false;
}

void Failover::use(Pool& pool, Duration delay) {
    const Time now = clock_.now();
    if (Pool* left = std::exchange(current_, &pool); left != &pool) {
        if (left != nullptr) {
            left->leave(now);
        }
        in_use_since_ = now;
        unproved_drops_ = 0;
        searching_since_.reset();
        was_found_by_search_ = false;
        reconnect_at_.reset();
    }
    pool.state = pool.state == Pool::State::leaving ? Pool::State::open : pool.state;
    pool.test = Pool::Test::none;
    pool.is_preferred_by_owner = false;
    tested_ = tested_ == &pool ? nullptr : tested_;
    connect_at_ = now + delay;
    is_announced_ = false;
}

void Failover::move_to(Pool& pool) {
    Pool& left = *current_;
    const bool gave_work = left.link.job() != nullptr;
    const bool is_escape = !pool.is_preferred_by_owner && is_worth_leaving();
    if (is_escape) {
        left.standing.record_leaving(gave_work && left.standing.is_overdue(clock_.now()));
        notify(log::Level::warning, left,
               (gave_work ? fault_of(left) : "it has given no job") + "; moving to " + pool.name);
        postpone(left, gave_work);
    } else if (!pool.is_preferred_by_owner) {
        notify(log::Level::info, pool, "it works again, so returning to it");
    }
    use(pool, {});
    was_found_by_search_ = is_escape;
}

void Failover::end_trial(Pool& pool, const std::string& reason, bool gave_work) {
    notify(std::exchange(pool.is_preferred_by_owner, false) ? log::Level::warning : log::Level::debug, pool,
           "not usable yet: " + reason);
    answer_requests(pool, reason);
    tested_ = tested_ == &pool ? nullptr : tested_;
    pool.close();
    postpone(pool, gave_work);
}

// Trying a pool that gives no job costs the rig nothing, so only the other failures lengthen the wait.
void Failover::postpone(Pool& pool, bool gave_work) {
    const Time now = clock_.now();
    if (&pool == current_ && now - in_use_since_ >= good_service) {
        pool.return_wait.reset();
        pool.search_wait.reset();
    }
    const Duration interval = pool.link.settings().return_interval;
    pool.return_at =
        now + (gave_work ? pool.return_wait.next(interval, max_return_intervals * interval) : interval);
    pool.search_at = now + retry_wait(pool.search_wait, pool);
}

void Failover::publish() {
    PoolLink& link = current_->link;
    if (link.job() && !is_announced_) {
        outage_wait_.reset();
        notify(log::Level::info, *current_, "connected, speaking " + std::string{name_of(link.dialect())});
    }
    is_announced_ = link.job() != nullptr;
    link.report_hashrate(hashrate_);

    const Pool& mined = tested_ != nullptr ? *tested_ : *current_;
    if (tested_ != nullptr && !link.job()) {
        earnings_.problem = problem_of(*tested_);
    }
    earnings_.doubt = doubt();
    if (std::exchange(published_, mined.link.job()) != mined.link.job()) {
        handlers_.on_job(mined.place, published_);
    }
}

void Failover::answer_requests(const Pool& pool, const std::string& failure) {
    std::erase_if(prefer_requests_, [&](const PreferRequest& request) {
        if (request.place == pool.place) {
            request.on_result(failure);
        }
        return request.place == pool.place;
    });
}

/// For a pool that has a job. Empty if it pays, as far as is known.
std::string Failover::fault_of(const Pool& pool) const {
    if (std::string why = handlers_.why_unusable(pool.link.job()->work); !why.empty()) {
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

bool Failover::is_worth_leaving() const {
    return searching_since_ && (!current_->link.job() || !earnings_.problem.empty() ||
                                current_->standing.is_overdue(clock_.now()));
}

bool Failover::may_return_to(const Pool& pool) const {
    return rank_of(pool) < rank_of(*current_) && pool.link.settings().return_interval > 0s;
}

/// Why the work may be going unpaid, where that is not yet certain.
std::string Failover::doubt() const {
    const Time now = clock_.now();
    if (tested_ != nullptr) {
        return now - tested_since_ >= brief_test ? "testing " + tested_->name + " with one share" : "";
    }
    if (current_->standing.is_losing_streak()) {
        return current_->name + " has not accepted several recent shares";
    }
    return current_->standing.is_overdue(now) ? current_->name + " keeps resending an old job" : "";
}

std::size_t Failover::rank_of(const Pool& pool) const {
    return static_cast<std::size_t>(std::ranges::find(ranking_, &pool) - ranking_.begin());
}

/// Jittered, so that the rigs of a farm do not all come back at once.
Duration Failover::retry_wait(BackOff& back_off, const Pool& pool) {
    const Duration first = std::max(pool.link.settings().retry_delay, 1ms);
    const Duration full = back_off.next(first, std::max(first, longest_retry_wait));
    return Duration{std::uniform_int_distribution{full.count() / 2, full.count()}(random_)};
}

void Failover::notify(log::Level severity, Pool& pool, const std::string& text) {
    // The rate of debug notices is bounded for each connection, and they must not crowd out the others.
    if (severity == log::Level::debug) {
        handlers_.on_notice(severity, pool.name + ": " + text);
    } else if (pool.notices.allow(clock_.now())) {
        const auto left_out = std::exchange(pool.notices_left_out, 0);
        const auto aside = " (" + std::to_string(left_out) + " earlier notices were left out)";
        handlers_.on_notice(severity, pool.name + ": " + text + (left_out > 0 ? aside : ""));
    } else {
        ++pool.notices_left_out;
    }
}

}  // namespace adit::pools
