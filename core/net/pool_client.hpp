#pragma once

#include "net/event_loop.hpp"
#include "net/pool_settings.hpp"
#include "stratum/events.hpp"
#include "stratum/job.hpp"

#include <chrono>
#include <memory>
#include <string>
#include <vector>

namespace adit::net {

struct ShareOutcome {
    std::size_t pool = 0;  ///< its place in the list
    std::size_t device = 0;
    stratum::Verdict verdict = stratum::Verdict::unanswered;
    std::string reason;                                ///< the pool's words, or why it was not sent
    std::optional<std::chrono::microseconds> latency;  ///< if the pool answered
};

/// Called on the loop's thread, never from within a call to the client. Texts may quote the pool unescaped,
/// but hold no password.
class PoolObserver {
public:
    using Level = stratum::Severity;

    virtual ~PoolObserver() = default;
    /// The job to mine from now on. Null when there is none.
    virtual void on_job(std::size_t pool, std::shared_ptr<const stratum::Job> job) = 0;
    /// Once for each share given to submit().
    virtual void on_outcome(const ShareOutcome& outcome) = 0;
    virtual void on_notice(Level level, const std::string& text) = 0;
};

/// Keeps a connection to the best pool of a list that works, from construction to destruction.
class PoolClient {
public:
    PoolClient(EventLoop& loop, pow::Algorithm algorithm, std::vector<PoolSettings> pools,
               PoolObserver& observer);
    ~PoolClient();

    /// Takes a share for any job that on_job() gave, however old.
    void submit(stratum::Share share);

    /// The rate to tell the pool, in hashes per second.
    void set_hashrate(double hashrate);

    /// Ranks the pool at this place of the list first, with the others in their order. Mining moves to it as
    /// soon as it gives a job, and goes on where it is until then. Throws std::out_of_range.
    void prefer(std::size_t pool);

private:
    struct Impl;
    std::shared_ptr<Impl> impl_;
};

}  // namespace adit::net
