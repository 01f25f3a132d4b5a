#include "pools/pool_client.hpp"

#include "pools/failover.hpp"

#include <utility>

namespace adit::pools {

/// Passes the failover's events on to the observer, each from a handler of its own on the loop.
struct PoolClient::Impl final : PoolObserver, std::enable_shared_from_this<Impl> {
    Impl(Clock& given_clock, PoolObserver& pool_observer)
        : clock{given_clock}, observer{pool_observer}, epoch_timer{clock} {}

    /// Holds a job back while its epoch would change too soon.
    void on_job(std::size_t pool, std::shared_ptr<const Job> job) override {
        const auto now = clock.now();
        epoch_timer.cancel();
        if (job && epoch_limit.admit(job->work.epoch, now)) {
            mining_pool = pool;
            post([this, pool, job] { observer.on_job(pool, job); });
            return;
        }
        if (const auto idle_pool = std::exchange(mining_pool, std::nullopt)) {
            post([this, idle_pool] { observer.on_job(*idle_pool, nullptr); });
        }
        if (job) {
            epoch_timer.start(epoch_limit.next_allowed() - now, [this, pool, job] { on_job(pool, job); });
        }
        if (job && epoch_warnings.allow(now)) {
            on_notice(log::Level::warning, "the epoch changes too often: waiting before the next change");
        }
    }

    void on_outcome(const ShareOutcome& outcome) override {
        post([this, outcome] { observer.on_outcome(outcome); });
    }

    void on_notice(log::Level level, const std::string& text) override {
        post([this, level, text] { observer.on_notice(level, text); });
    }

    void on_reject_run(const std::string& text) override {
        post([this, text] { observer.on_reject_run(text); });
    }

    std::string why_unusable(const algorithms::Work& work) const override {
        return observer.why_unusable(work);
    }

    /// Makes the call later, unless the client has been destroyed by then.
    void post(std::function<void()> call) {
        clock.post([weak = weak_from_this(), call = std::move(call)] {
            if (!weak.expired()) {
                call();
            }
        });
    }

    Clock& clock;
    PoolObserver& observer;
    EpochChangeLimit epoch_limit;
    Timer epoch_timer;
    RateLimit epoch_warnings{1, std::chrono::minutes{1}};
    std::optional<std::size_t> mining_pool;
    std::optional<Failover> failover;
};

PoolClient::PoolClient(net::Network& network, algorithms::Algorithm algorithm,
                       std::vector<PoolSettings> pools, PoolObserver& observer, std::uint64_t seed)
    : impl_{std::make_shared<Impl>(network.clock(), observer)} {
    impl_->failover.emplace(network, algorithm, std::move(pools), *impl_, seed);
}

PoolClient::~PoolClient() = default;

void PoolClient::submit(Share share) {
    impl_->failover->submit(std::move(share));
}

void PoolClient::set_hashrate(double hashrate) {
    impl_->failover->set_hashrate(hashrate);
}

void PoolClient::prefer(std::size_t pool, PreferHandler on_result) {
    impl_->failover->prefer(pool,
                            [&impl = *impl_, on_result = std::move(on_result)](const std::string& failure) {
                                impl.post([on_result, failure] { on_result(failure); });
                            });
}

const PoolClient::Earnings& PoolClient::earnings() const {
    return impl_->failover->earnings();
}

PoolCondition PoolClient::condition_of(std::size_t pool) const {
    return impl_->failover->condition_of(pool);
}

}  // namespace adit::pools
