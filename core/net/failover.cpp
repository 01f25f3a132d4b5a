#include "net/failover.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace adit::net {
namespace {

using namespace std::chrono_literals;
using stratum::Duration;
using stratum::Severity;

constexpr Duration longest_back_off = 30s;
constexpr int max_doublings = 15;
constexpr int max_unproved_drops = 3;
/// How long a preferred pool must hold a job on the second connection.
constexpr Duration longest_trial = 10s;
/// How long a pool that was left stays connected, for the shares that are still on their way to it.
constexpr Duration farewell = 5s;

}  // namespace

struct Failover::Pool {
    template <typename... Arguments>
    explicit Pool(EventLoop& loop, Arguments&&... arguments)
        : link{loop, std::forward<Arguments>(arguments)...}, timer{loop} {}

    /// One that is ranked before the pool in use is waiting, on trial or summoned.
    enum class State { unused, in_use, waiting, on_trial, summoned };

    bool is_awaited() const { return state != State::unused && state != State::in_use; }

    void try_again_later() {
        state = State::waiting;
        timer.cancel();
        if (const auto interval = link.settings().return_interval; interval > 0s) {
            timer.start(interval, [this] { link.open(); });
        }
    }

    void leave() {
        state = State::unused;
        timer.start(link.job() ? farewell : Duration{}, [this] { link.close(); });
    }

    PoolLink link;
    Timer timer;  ///< opens, promotes or closes the link
    State state = State::unused;
    stratum::RateLimit notices{30, 2s};
    std::size_t notices_left_out = 0;
};

Failover::Failover(EventLoop& loop, pow::Algorithm algorithm, std::vector<PoolSettings> pools,
                   Handlers handlers)
    : handlers_{std::move(handlers)} {
    if (pools.empty()) {
        throw std::invalid_argument{"there is no pool to mine on"};
    }
    pow::Hash256 client_id{};
    std::ranges::generate(client_id, [this] { return static_cast<std::uint8_t>(random_()); });
    for (std::size_t place = 0; place < pools.size(); ++place) {
        PoolLink::Handlers link_handlers{
            .on_job = [this, place] { on_job(place); },
            .on_down = [this, place](const auto& ending) { on_down(place, ending); },
            .on_outcome = handlers_.on_outcome,
            .on_notice = [this, place](const auto& notice) { notify(notice.severity, place, notice.text); },
            .on_reject_run =
                [this, place](const auto& text) {
                    handlers_.on_notice(Severity::warning, about(place, text));
                }};
        pools_.push_back(std::make_unique<Pool>(loop, algorithm, std::move(pools[place]), place, client_id,
                                                std::move(link_handlers)));
        ranking_.push_back(place);
    }
    use(0, {});
}

Failover::~Failover() = default;

void Failover::submit(stratum::Share share) {
    auto& link = pools_.at(share.job->pool)->link;
    link.submit(std::move(share));
}

void Failover::set_hashrate(double hashrate) {
    hashrate_ = hashrate;
    pools_[current_]->link.report_hashrate(hashrate);
}

void Failover::prefer(std::size_t place) {
    auto& pool = *pools_.at(place);
    std::ranges::sort(ranking_, {}, [place](std::size_t other) { return std::pair{other != place, other}; });
    if (place != current_ && (!mining_ || pool.link.job())) {
        use(place, {});
        return;
    }
    arrange_the_others();
    if (place != current_) {
        pool.state = Pool::State::summoned;
        pool.timer.start({}, [&pool] { pool.link.open(); });
    }
}

std::size_t Failover::rank_of(std::size_t place) const {
    return static_cast<std::size_t>(std::ranges::find(ranking_, place) - ranking_.begin());
}

void Failover::use(std::size_t place, Duration delay) {
    if (std::exchange(current_, place) != place) {
        unproved_drops_ = 0;
    }
    auto& pool = *pools_[place];
    pool.state = Pool::State::in_use;
    pool.timer.start(delay, [&pool] { pool.link.open(); });
    arrange_the_others();
    mining_ = false;
    publish();
}

void Failover::arrange_the_others() {
    const auto current_rank = rank_of(current_);
    for (std::size_t rank = 0; rank < ranking_.size(); ++rank) {
        auto& pool = *pools_[ranking_[rank]];
        if (rank < current_rank && !pool.is_awaited()) {
            pool.try_again_later();
        } else if (rank > current_rank && pool.state != Pool::State::unused) {
            pool.leave();
        }
    }
}

void Failover::publish() {
    auto& link = pools_[current_]->link;
    if (link.job() && !mining_) {
        failed_rounds_ = 0;
        notify(Severity::info, current_, "connected, speaking " + std::string{name_of(link.dialect())});
    }
    mining_ = link.job() != nullptr;
    link.report_hashrate(hashrate_);
    handlers_.on_job(current_, link.job());
}

void Failover::on_job(std::size_t place) {
    using enum Pool::State;
    auto& pool = *pools_[place];
    const bool has_job = pool.link.job() != nullptr;
    if (pool.state == in_use) {
        publish();
    } else if (pool.state == summoned && has_job) {
        use(place, {});
    } else if (pool.state == on_trial && !has_job) {
        pool.try_again_later();
    } else if (pool.state == waiting && has_job && pool.link.settings().return_interval > 0s) {
        pool.state = on_trial;
        const auto trial = std::min<Duration>(pool.link.settings().return_interval, longest_trial);
        pool.timer.start(trial, [this, place] {
            notify(Severity::info, place, "it works again, so returning to it");
            use(place, {});
        });
    }
}

void Failover::on_down(std::size_t place, const PoolLink::Ending& ending) {
    auto& pool = *pools_[place];
    if (place == current_) {
        on_current_down(ending);
    } else if (pool.is_awaited()) {
        notify(pool.state == Pool::State::summoned ? Severity::warning : Severity::debug, place,
               "not usable yet: " + ending.failure.reason);
        pool.try_again_later();
    }
}

void Failover::on_current_down(const PoolLink::Ending& ending) {
    using enum stratum::Failure::Kind;
    // A pool that was working gets another try before the next, so that its waiting shares reach it.
    const bool dropped = ending.gave_work && (ending.failure.kind == closed || ending.failure.kind == silent);
    unproved_drops_ = ending.proved ? 0 : std::min(unproved_drops_ + 1, max_unproved_drops);
    const bool stay = dropped && unproved_drops_ < max_unproved_drops;
    const auto next = stay ? current_ : ranking_[(rank_of(current_) + 1) % ranking_.size()];

    Duration delay{};
    if (rank_of(next) <= rank_of(current_)) {
        delay = back_off(next, failed_rounds_);
        failed_rounds_ = std::min(failed_rounds_ + 1, max_doublings);
    }
    const auto tenths = std::chrono::ceil<std::chrono::duration<int, std::deci>>(delay).count();
    const auto when = " in " + std::to_string(tenths / 10) + "." + std::to_string(tenths % 10) + " s";
    const auto whom = next == current_ ? "again" : display_name(pools_[next]->link.settings().url);
    notify(Severity::warning, current_,
           ending.failure.reason + "; trying " + whom + (tenths > 0 ? when : ""));
    use(next, delay);
}

/// Jittered, so that the rigs of a farm do not all come back at once.
Duration Failover::back_off(std::size_t place, int doublings) {
    const Duration first = std::max(pools_[place]->link.settings().retry_delay, 1ms);
    const auto full =
        first >= longest_back_off ? first : std::min(first * (1 << doublings), longest_back_off);
    return Duration{std::uniform_int_distribution{full.count() / 2, full.count()}(random_)};
}

std::string Failover::about(std::size_t place, const std::string& text) const {
    return display_name(pools_[place]->link.settings().url) + ": " + text;
}

void Failover::notify(Severity severity, std::size_t place, const std::string& text) {
    auto& pool = *pools_[place];
    // The rate of debug notices is bounded for each connection, and they must not crowd out the others.
    if (severity == Severity::debug) {
        handlers_.on_notice(severity, about(place, text));
    } else if (pool.notices.allow(std::chrono::steady_clock::now())) {
        const auto left_out = std::exchange(pool.notices_left_out, 0);
        const auto aside = " (" + std::to_string(left_out) + " earlier notices were left out)";
        handlers_.on_notice(severity, about(place, left_out > 0 ? text + aside : text));
    } else {
        ++pool.notices_left_out;
    }
}

}  // namespace adit::net
