// The entry to this folder. A PoolClient owns a Failover, which owns a PoolLink for each pool of the list. A
// link makes one PoolConnection at a time, which joins a Dialect to a network channel.
#pragma once

#include "algorithms/algorithm.hpp"
#include "base/log.hpp"
#include "base/pacing.hpp"
#include "net/channel.hpp"
#include "pools/job.hpp"
#include "pools/pool_condition.hpp"
#include "pools/pool_settings.hpp"

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace adit::pools {

/// Receives the client's events on the loop's thread, never from within a call to the client. Texts may quote
/// the pool unescaped, but hold no password.
class PoolObserver {
public:
    virtual ~PoolObserver() = default;
    /// Gives the job to mine from now on, or null when there is none.
    virtual void on_job(std::size_t pool, std::shared_ptr<const Job> job) = 0;
    /// This is called once for each share given to submit().
    virtual void on_outcome(const ShareOutcome& outcome) = 0;
    virtual void on_notice(log::Level level, const std::string& text) = 0;
    /// Gets the warning that a pool has refused several shares in a row.
    virtual void on_reject_run(const std::string& text) { on_notice(log::Level::warning, text); }
    /// Says why no card could mine this work, if that is so. It may be called at any time, and must not call
    /// the client.
    virtual std::string why_unusable(const algorithms::Work& /*work*/) const { return {}; }
};

/// Keeps a connection to the best pool of a list that pays, from construction to destruction.
class PoolClient {
public:
    /// Says why the present job may earn nothing. Both texts are empty if all seems well.
    struct Earnings {
        std::string problem;  ///< Why the pool in use does not pay. It is kept for want of a better one.
        std::string doubt;    ///< Why the work may be going unpaid, while that is not certain.
    };

    /// Receives the reason why mining has not moved to the pool, which is empty if it has moved.
    using PreferHandler = std::function<void(const std::string& failure)>;

    PoolClient(net::Network& network, algorithms::Algorithm algorithm, std::vector<PoolSettings> pools,
               PoolObserver& observer, std::uint64_t seed);
    ~PoolClient();

    /// Takes a share for any job that on_job() gave, however old.
    void submit(Share share);

    /// Sets the rate to report to the pool, in hashes per second.
    void set_hashrate(double hashrate);

    /// Ranks the pool at this place of the list first, with the others in their order. Mining moves to it as
    /// soon as it gives a job, and goes on where it is until then. The handler is called once,
    /// within seconds. Throws std::out_of_range.
    void prefer(std::size_t pool, PreferHandler on_result);

    const Earnings& earnings() const;
    /// Throws std::out_of_range.
    PoolCondition condition_of(std::size_t pool) const;

private:
    struct Impl;
    std::shared_ptr<Impl> impl_;
};

/// Bounds the rate of the client's epoch changes, since each costs every card a new dataset. A return to the
/// epoch before is free, since that one is still at hand.
class EpochChangeLimit {
public:
    static constexpr int burst = 10;
    static constexpr std::chrono::seconds interval{10};

    /// Returns whether a job of this epoch may be mined now, and counts the change if so.
    bool admit(const algorithms::Epoch& epoch, Time now) {
        if (epoch_ == epoch) {
            return true;
        }
        if (epoch_ && previous_ != epoch && !changes_.allow(now)) {
            return false;
        }
        previous_ = std::exchange(epoch_, epoch);
        return true;
    }

    Time next_allowed() const { return changes_.next_allowed(); }

private:
    std::optional<algorithms::Epoch> epoch_;
    std::optional<algorithms::Epoch> previous_;
    RateLimit changes_{burst, interval};
};

}  // namespace adit::pools
