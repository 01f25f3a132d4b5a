#include "mining/job_source.hpp"

#include "algorithms/algorithm.hpp"
#include "algorithms/target.hpp"
#include "base/format.hpp"
#include "base/log.hpp"

namespace adit::mining {
namespace {

using namespace std::chrono_literals;

// The next epoch's light cache waits this long, so that it does not slow the start of mining.
constexpr auto settle_after_start = 5s;
// Pools go back and forth at a change, and some alternate for good, so the last epoch keeps its place this
// long.
constexpr auto settle_after_change = 10min;

// A pool that alternates between two new epochs would get neither if each job ended the other's light cache.
constexpr std::size_t max_awaited_epochs = 2;
constexpr auto patience_with_unneeded_epoch = 30s;

constexpr Duration longest_time_without_nonces = 10s;

constexpr auto first_unpaid_warning = 15s;
constexpr auto unpaid_warning_interval = 1min;

}  // namespace

JobSource::JobSource(Machine& machine, DatasetStore& datasets, Observer& observer,
                     algorithms::Algorithm algorithm, std::vector<pools::PoolSettings> pools)
    : clock_(machine.clock()),
      algorithm_(algorithm),
      pools_(std::move(pools)),
      datasets_(datasets),
      observer_(observer),
      status_{.algorithm = std::string(algorithm.name()),
              .name = std::string(algorithm.name()),
              .hashes_per_difficulty = algorithm.row().hashes_per_difficulty} {
    if (!pools_.empty()) {
        client_.emplace(machine.network(), algorithm, pools_, static_cast<PoolObserver&>(*this),
                        machine.random_seed());
    }
    for (const pools::PoolSettings& pool : pools_) {
        status_.pools.push_back(
            {pools::display_name(pool.url), pool.url.host, pool.url.port, pool.url.worker});
        std::string key = fmt::format("{} {}.{}", status_.pools.back().name, pool.url.user, pool.url.worker);
        // A list may hold one account twice, as with and without a proxy.
        while (std::ranges::count(pool_keys_, key) > 0) {
            key += " again";
        }
        pool_keys_.push_back(std::move(key));
    }
}

void JobSource::submit(pools::Share share) {
    ++shares_in_flight_;
    client_->submit(std::move(share));
}

GroupStatus JobSource::status() const {
    GroupStatus group = status_;
    group.shares = totals_->shares.counts();
    group.effective = totals_->shares.effective_rate(clock_.now());
    group.pool_switches = totals_->pool_switches;
    group.epoch_changes = totals_->epoch_changes;
    for (std::size_t pool = 0; pool < pools_.size(); ++pool) {
        group.pools[pool].shares = totals_->by_pool[pool_keys_[pool]];
        group.pools[pool].condition = client_->condition_of(pool);
    }
    if (client_) {
        group.problem = client_->earnings().problem;
        group.doubt = client_->earnings().doubt;
    } else if (failed_) {
        group.problem = failed_->cause;
    }
    return group;
}

void JobSource::pass_time(std::chrono::milliseconds elapsed, const Cards& cards) {
    const Time now = clock_.now();
    if (job_ && !task_) {
        await(*job_);
    }
    if (!client_) {
        return;
    }
    client_->set_hashrate(cards.hashrate);
    if (cards.hashrate > 0) {
        totals_->shares.note_hashing(now);
    }
    std::erase_if(awaited_, [&](const AwaitedEpoch& awaited) {
        return now - awaited.last_needed > patience_with_unneeded_epoch;
    });
    if (look_ahead_at_ && now >= *look_ahead_at_ && task_) {
        look_ahead_at_.reset();
        const auto epoch = algorithms::next_epoch(algorithm_.epochs(), current_->epoch);
        next_ = epoch ? datasets_.request({algorithm_, *epoch, job_->work.height}) : nullptr;
        previous_.reset();
    }
    watch_nonces(elapsed, cards.are_out_of_nonces);
    warn_if_unpaid();
}

void JobSource::on_job(std::size_t pool, std::shared_ptr<const pools::Job> job) {
    job_ = std::move(job);
    follow_epoch();
    status_.live_pool = job_ ? std::optional(pool) : std::nullopt;
    if (job_) {
        totals_->pool_switches += std::exchange(last_pool_, pool).value_or(pool) != pool ? 1 : 0;
        status_.hashes_per_share = algorithms::hashes_per_share(job_->work.target);
        status_.hashes_per_block = job_->network_target
                                       ? std::optional(algorithms::hashes_per_share(*job_->network_target))
                                       : std::nullopt;
        log::debug("job {}: {}, {} a share", job_->id, epoch_text(job_->work.epoch),
                   scaled(status_.hashes_per_share, "H"));
    }
}

void JobSource::follow_epoch() {
    task_.reset();
    if (job_) {
        const algorithms::Epoch& epoch = job_->work.epoch;
        std::erase_if(awaited_, [&](const AwaitedEpoch& awaited) {
            return awaited.pool != job_->pool && awaited.epoch != epoch;
        });
        if (auto data = datasets_.find(algorithm_, epoch)) {
            change_to(data);
            task_ = {job_, std::move(data), weak_from_this()};
        } else {
            await(*job_);
        }
    }
    observer_.on_task_changed();
}

void JobSource::change_to(std::shared_ptr<const HostDataset> data) {
    if (data == current_) {
        return;
    }
    std::erase_if(awaited_, [&](const AwaitedEpoch& awaited) { return awaited.epoch == data->epoch; });
    if (failed_ && data->epoch.number >= failed_->epoch.number) {
        failed_.reset();
        epoch_retry_wait_.reset();
    }
    look_ahead_at_ = clock_.now();
    // The next block may come at any moment, so its table does not wait.
    if (!data->epoch.lasts_one_block) {
        *look_ahead_at_ += current_ ? settle_after_change : settle_after_start;
    }
    status_.epoch = data->epoch.number;
    totals_->epoch_changes += current_ ? 1 : 0;
    previous_ = std::exchange(current_, std::move(data));
    next_.reset();
}

void JobSource::await(const pools::Job& job) {
    const Time now = clock_.now();
    const algorithms::Epoch& epoch = job.work.epoch;
    if (const auto awaited = std::ranges::find(awaited_, epoch, &AwaitedEpoch::epoch);
        awaited != awaited_.end()) {
        awaited->pool = job.pool;
        awaited->last_needed = now;
        if (!awaited->request->failure.empty()) {
            note_failure(*awaited);
            awaited_.erase(awaited);
        }
        return;
    }
    const bool has_failed = failed_ && failed_->epoch == epoch;
    if (has_failed && now < failed_->retry_at) {
        return;
    }
    if (!has_failed && !epoch.lasts_one_block) {
        log::info("{} epoch {}: preparing the light cache for a DAG of {}", status_.algorithm, epoch.number,
                  bytes_text(algorithms::dataset_bytes(epoch)));
    }
    if (awaited_.size() == max_awaited_epochs) {
        awaited_.erase(std::ranges::min_element(awaited_, {}, &AwaitedEpoch::last_needed));
    }
    awaited_.push_back({epoch, job.pool, now, datasets_.request({algorithm_, epoch, job.work.height})});
}

void JobSource::note_failure(const AwaitedEpoch& awaited) {
    const std::string cause =
        fmt::format("{} cannot be set up: {}", epoch_text(awaited.epoch), awaited.request->failure);
    if (!failed_ || failed_->cause != cause) {
        log::error("{}; trying again until it can", cause);
    }
    const Time now = clock_.now();
    failed_ = {awaited.epoch, cause, now + epoch_retry_wait_.next(2s, 30s), now + memory_of_unusable_work};
}

void JobSource::watch_nonces(std::chrono::milliseconds elapsed, bool are_out_of_nonces) {
    if (!task_) {
        return;
    }
    const std::uint32_t bits = job_->work.extranonce.bits;
    time_without_nonces_ = std::clamp<Duration>(
        time_without_nonces_ + (are_out_of_nonces ? elapsed : -elapsed), {}, longest_time_without_nonces);
    if (are_out_of_nonces && time_without_nonces_ == longest_time_without_nonces) {
        too_narrow_bits_ = bits;
        too_narrow_until_ = clock_.now() + memory_of_unusable_work;
    } else if (time_without_nonces_ == Duration{} && bits >= too_narrow_bits_) {
        too_narrow_until_ = {};
    }
}

std::string JobSource::why_unusable(const algorithms::Work& work) const {
    const Time now = clock_.now();
    if (failed_ && failed_->epoch == work.epoch && now < failed_->forget_at) {
        return failed_->cause;
    }
    if (work.extranonce.bits >= too_narrow_bits_ && now < too_narrow_until_) {
        return "its extranonce leaves too few nonces to keep the cards busy";
    }
    // Finding the size takes a search for a prime, which is too slow to repeat every second.
    const std::uint64_t bytes = task_ && task_->data->epoch == work.epoch
                                    ? task_->data->dataset_bytes()
                                    : algorithms::dataset_bytes(work.epoch);
    if (observer_.fits_no_card(*this, bytes)) {
        return fmt::format("its DAG of {} for {} fits no card", bytes_text(bytes), epoch_text(work.epoch));
    }
    return {};
}

void JobSource::warn_if_unpaid() {
    const std::string& problem = client_->earnings().problem;
    const Time now = clock_.now();
    if (job_ && problem.empty()) {
        warn_at_.reset();
    } else if (!warn_at_) {
        warn_at_ = now + first_unpaid_warning;
    } else if (now >= *warn_at_) {
        warn_at_ = now + unpaid_warning_interval;
        log::error("the rig earns nothing on {}: {}. Adit keeps trying {}", status_.name,
                   problem.empty() ? "no pool gives it work" : problem,
                   pools_.size() == 1 ? "that pool, which has no backup" : "every pool");
    }
}

void JobSource::on_outcome(const pools::ShareOutcome& outcome) {
    --shares_in_flight_;
    count_share(totals_->by_pool[pool_keys_.at(outcome.pool)], outcome);
    totals_->shares.add(outcome, clock_.now());
    observer_.on_outcome(*this, outcome);
}

void JobSource::on_reject_run(const std::string& text) {
    log::write(log::Level::warning, text, log::Kind::share);
}

void JobSource::on_notice(log::Level level, const std::string& text) {
    log::write(level, text);
}

}  // namespace adit::mining
