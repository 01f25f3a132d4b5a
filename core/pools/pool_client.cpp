#include "pools/pool_client.hpp"

#include "pools/epoch_gate.hpp"
#include "pools/failover.hpp"

#include <utility>

namespace adit::pools {

/// Stands between the pools and the observer, which hears of everything from a handler of its own.
struct PoolClient::Impl : std::enable_shared_from_this<Impl> {
    Impl(Clock& given_clock, PoolObserver& pool_observer)
        : clock{given_clock}, observer{pool_observer}, gate_timer{clock} {}

    void tell(std::function<void(PoolObserver&)> call) {
        clock.post([weak = weak_from_this(), &listener = observer, call = std::move(call)] {
            if (!weak.expired()) {
                call(listener);
            }
        });
    }

    void notify(log::Level level, const std::string& text) {
        tell([level, text](PoolObserver& listener) { listener.on_notice(level, text); });
    }

    void offer(std::size_t pool, const std::shared_ptr<const Job>& job) {
        const auto now = clock.now();
        gate_timer.cancel();
        if (job && gate.admit(job->work.epoch, now)) {
            mining_pool = pool;
            tell([pool, job](PoolObserver& listener) { listener.on_job(pool, job); });
            return;
        }
        if (const auto idle_pool = std::exchange(mining_pool, std::nullopt)) {
            tell([idle_pool](PoolObserver& listener) { listener.on_job(*idle_pool, nullptr); });
        }
        if (job) {
            gate_timer.start(gate.opens_at() - now, [this, pool, job] { offer(pool, job); });
        }
        if (job && gate_warnings.allow(now)) {
            notify(log::Level::warning, "the epoch changes too often: waiting before the next change");
        }
    }

    Clock& clock;
    PoolObserver& observer;
    EpochGate gate;
    Timer gate_timer;
    RateLimit gate_warnings{1, std::chrono::minutes{1}};
    std::optional<std::size_t> mining_pool;
    std::optional<Failover> failover;
};

PoolClient::PoolClient(net::Network& network, algorithms::Algorithm algorithm,
                       std::vector<PoolSettings> pools, PoolObserver& observer, std::uint64_t seed)
    : impl_{std::make_shared<Impl>(network.clock(), observer)} {
    auto& impl = *impl_;
    Failover::Handlers handlers;
    handlers.on_job = [&impl](std::size_t pool, const auto& job) { impl.offer(pool, job); };
    handlers.on_notice = [&impl](auto level, const std::string& text) { impl.notify(level, text); };
    handlers.on_outcome = [&impl](ShareOutcome outcome) {
        impl.tell([outcome = std::move(outcome)](PoolObserver& listener) { listener.on_outcome(outcome); });
    };
    handlers.why_unusable = [&observer](const algorithms::Work& work) { return observer.why_unusable(work); };
    impl.failover.emplace(network, algorithm, std::move(pools), seed, std::move(handlers));
}

PoolClient::~PoolClient() = default;

void PoolClient::submit(Share share) {
    impl_->failover->submit(std::move(share));
}

void PoolClient::set_hashrate(double hashrate) {
    impl_->failover->set_hashrate(hashrate);
}

void PoolClient::prefer(std::size_t pool, PreferHandler on_result) {
    impl_->failover->prefer(
        pool, [&impl = *impl_, on_result = std::move(on_result)](const std::string& failure) {
            impl.tell([on_result, failure](PoolObserver& /*listener*/) { on_result(failure); });
        });
}

const PoolClient::Earnings& PoolClient::earnings() const {
    return impl_->failover->earnings();
}

}  // namespace adit::pools
