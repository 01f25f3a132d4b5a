#pragma once

#include "algorithms/algorithm.hpp"
#include "net/channel.hpp"
#include "pools/dialects/events.hpp"
#include "pools/job.hpp"
#include "pools/pool_settings.hpp"

#include <chrono>
#include <memory>
#include <string>
#include <vector>

namespace adit::pools {

struct ShareOutcome {
    std::size_t pool = 0;  ///< its place in the list
    std::size_t device = 0;
    Verdict verdict = Verdict::unanswered;
    std::string reason;                                ///< the pool's words, or why it was not sent
    std::optional<std::chrono::microseconds> latency;  ///< if the pool answered
    bool was_sent = false;
};

/// Called on the loop's thread, never from within a call to the client. Texts may quote the pool unescaped,
/// but hold no password.
class PoolObserver {
public:
    virtual ~PoolObserver() = default;
    /// The job to mine from now on. Null when there is none.
    virtual void on_job(std::size_t pool, std::shared_ptr<const Job> job) = 0;
    /// Once for each share given to submit().
    virtual void on_outcome(const ShareOutcome& outcome) = 0;
    virtual void on_notice(log::Level level, const std::string& text) = 0;
    /// Why no card could mine this work, or nothing. It is called at any time, and must not call the client.
    virtual std::string why_unusable(const algorithms::Work& /*work*/) const { return {}; }
};

/// Keeps a connection to the best pool of a list that pays, from construction to destruction.
class PoolClient {
public:
    /// What stands between the job in hand and its pay. Both are empty if nothing is known to.
    struct Earnings {
        std::string problem;  ///< of the pool in use, which is kept for want of a better one
        std::string doubt;    ///< why the work may be going unpaid, while that is not certain
    };

    /// Gets why mining has not moved to the pool, or nothing if it has.
    using PreferHandler = std::function<void(const std::string& failure)>;

    PoolClient(net::Network& network, algorithms::Algorithm algorithm, std::vector<PoolSettings> pools,
               PoolObserver& observer, std::uint64_t seed);
    ~PoolClient();

    /// Takes a share for any job that on_job() gave, however old.
    void submit(Share share);

    /// The rate to tell the pool, in hashes per second.
    void set_hashrate(double hashrate);

    /// Ranks the pool at this place of the list first, with the others in their order. Mining moves to it as
    /// soon as it gives a job, and goes on where it is until then. The handler is called once,
    /// within seconds. Throws std::out_of_range.
    void prefer(std::size_t pool, PreferHandler on_result);

    const Earnings& earnings() const;

private:
    struct Impl;
    std::shared_ptr<Impl> impl_;
};

}  // namespace adit::pools
