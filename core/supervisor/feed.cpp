#include "supervisor/feed.hpp"

#include "console/log.hpp"
#include "console/text.hpp"
#include "pow/target.hpp"
#include "supervisor/account.hpp"

namespace adit::supervisor {
namespace {

using namespace std::chrono_literals;

// The start of mining comes first.
constexpr auto settle_after_start = 5s;
// Pools go back and forth at a change, and some alternate for good, so the last epoch keeps its place this
// long.
constexpr auto settle_after_change = 10min;

}  // namespace

Feed::Feed(net::EventLoop& loop, EpochStore& epochs, Observer& observer, pow::Algorithm algorithm,
           std::vector<net::PoolSettings> pools)
    : algorithm_(algorithm),
      pools_(std::move(pools)),
      epochs_(epochs),
      observer_(observer),
      status_{.algorithm = std::string(pow::name_of(algorithm))},
      client_(loop, algorithm, pools_, *this) {
    for (const net::PoolSettings& pool : pools_) {
        status_.pools.push_back(
            {stratum::display_name(pool.url), pool.url.host, pool.url.port, pool.url.worker});
    }
}

std::optional<Task> Feed::task() {
    if (!job_ || !current_ || current_->epoch != job_->work.epoch) {
        return std::nullopt;
    }
    return Task{job_, current_, weak_from_this()};
}

void Feed::submit(stratum::Share share) {
    ++shares_in_flight_;
    client_.submit(std::move(share));
}

void Feed::tick(double hashrate) {
    client_.set_hashrate(hashrate);
    if (look_ahead_at_ && worker::Clock::now() >= *look_ahead_at_ && task()) {
        look_ahead_at_.reset();
        look_ahead();
    }
}

void Feed::on_job(std::size_t pool, std::shared_ptr<const stratum::Job> job) {
    job_ = std::move(job);
    follow_epoch();
    status_.live_pool = job_ ? std::optional(pool) : std::nullopt;
    if (job_) {
        status_.pool_switches += std::exchange(last_pool_, pool).value_or(pool) != pool ? 1 : 0;
        status_.hashes_per_share = pow::hashes_per_share(job_->work.target);
        console::debug("job {}: epoch {}, {} a share", job_->id, job_->work.epoch.number,
                       console::scaled(status_.hashes_per_share, "H"));
    }
}

void Feed::follow_epoch() {
    if (job_ && !task()) {
        const pow::Work& work = job_->work;
        if (auto data = epochs_.find(work.epoch)) {
            look_ahead_at_ = worker::Clock::now() + (current_ ? settle_after_change : settle_after_start);
            status_.epoch = work.epoch.number;
            status_.epoch_changes += current_ ? 1 : 0;
            previous_ = std::exchange(current_, std::move(data));
            next_.reset();
        } else if (!std::exchange(making_current_, true)) {
            console::info("{} epoch {}: preparing the light cache for a dataset of {}", status_.algorithm,
                          work.epoch.number, console::bytes_text(pow::dataset_bytes(work.epoch)));
            // It is never given up for another, or a pool that flaps between two epochs would get neither.
            epochs_.make({algorithm_, work.epoch, work.height}, [weak = weak_from_this()](const auto& made) {
                const auto self = weak.lock();
                if (self) {
                    self->making_current_ = false;
                }
                if (self && made) {
                    self->previous_ = made;
                    self->follow_epoch();
                }
            });
        }
    }
    observer_.on_task_changed();
}

void Feed::look_ahead() {
    const auto epoch = pow::next_epoch(algorithm_, current_->epoch);
    next_ = epoch ? epochs_.find(*epoch) : nullptr;
    previous_.reset();
    if (epoch && !next_) {
        epochs_.make({algorithm_, *epoch, job_->work.height}, [weak = weak_from_this()](const auto& made) {
            // If the epoch has changed meanwhile, the wait has begun again.
            if (const auto self = weak.lock(); self && !self->look_ahead_at_) {
                self->next_ = made;
            }
        });
    }
}

void Feed::on_outcome(const net::ShareOutcome& outcome) {
    --shares_in_flight_;
    watch::Pool& pool = status_.pools.at(outcome.pool);
    enter(pool.shares, outcome);
    observer_.on_outcome(pool.name, outcome);
}

void Feed::on_notice(Level level, const std::string& text) {
    console::log_text(static_cast<console::Level>(level), text);
}

}  // namespace adit::supervisor
