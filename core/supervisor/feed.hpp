#pragma once

#include "net/pool_client.hpp"
#include "supervisor/epoch_store.hpp"
#include "watch/snapshot.hpp"

namespace adit::supervisor {

class Feed;

/// A job, with all that it takes to mine it and to hand in its shares.
struct Task {
    std::shared_ptr<const stratum::Job> job;
    std::shared_ptr<const EpochData> data;
    std::weak_ptr<Feed> feed;
};

/// The work of one group: an algorithm, a list of pools, and the epochs that their jobs need.
class Feed : private net::PoolObserver, public std::enable_shared_from_this<Feed> {
public:
    class Observer {
    public:
        virtual ~Observer() = default;
        virtual void on_task_changed() = 0;
        virtual void on_outcome(const std::string& pool, const net::ShareOutcome& outcome) = 0;
    };

    Feed(net::EventLoop& loop, EpochStore& epochs, Observer& observer, pow::Algorithm algorithm,
         std::vector<net::PoolSettings> pools);

    bool is_for(pow::Algorithm algorithm, const std::vector<net::PoolSettings>& pools) const {
        return algorithm == algorithm_ && pools == pools_;
    }

    /// Empty without a live job, and until its epoch is at hand.
    std::optional<Task> task();

    /// Null until the pool has stayed with its epoch for a while.
    const std::shared_ptr<const EpochData>& next_epoch() const { return next_; }

    void submit(stratum::Share share);
    bool has_shares_in_flight() const { return shares_in_flight_ > 0; }

    void prefer(std::size_t pool) { client_.prefer(pool); }
    void tick(double hashrate);
    const watch::Group& status() const { return status_; }

private:
    void on_job(std::size_t pool, std::shared_ptr<const stratum::Job> job) override;
    void on_outcome(const net::ShareOutcome& outcome) override;
    void on_notice(Level level, const std::string& text) override;

    void follow_epoch();
    void look_ahead();

    const pow::Algorithm algorithm_;
    const std::vector<net::PoolSettings> pools_;
    EpochStore& epochs_;
    Observer& observer_;
    watch::Group status_;
    std::optional<std::size_t> last_pool_;
    std::shared_ptr<const stratum::Job> job_;
    std::uint64_t shares_in_flight_ = 0;

    std::shared_ptr<const EpochData> current_;
    std::shared_ptr<const EpochData> previous_;
    std::shared_ptr<const EpochData> next_;
    bool making_current_ = false;
    std::optional<worker::Clock::time_point> look_ahead_at_;

    net::PoolClient client_;
};

}  // namespace adit::supervisor
