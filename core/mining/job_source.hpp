#pragma once

#include "base/back_off.hpp"
#include "mining/epoch_store.hpp"
#include "mining/status.hpp"
#include "pools/pool_client.hpp"

namespace adit::mining {

class JobSource;

/// A job, with all that it takes to mine it and to hand in its shares.
struct Task {
    std::shared_ptr<const pools::Job> job;
    std::shared_ptr<const EpochData> data;
    std::weak_ptr<JobSource> feed;
};

/// The work of one group: an algorithm, a list of pools, and the epochs that their jobs need.
class JobSource : private pools::PoolObserver, public std::enable_shared_from_this<JobSource> {
public:
    class Observer {
    public:
        virtual ~Observer() = default;
        virtual void on_task_changed() = 0;
        virtual void on_outcome(const std::string& pool, const pools::ShareOutcome& outcome) = 0;
        /// Whether the feed has working cards, and a dataset of this size is too large for each.
        virtual bool fits_no_card(const JobSource& feed, std::uint64_t dataset_bytes) const = 0;
    };

    /// How the group's cards are doing.
    struct Cards {
        double hashrate = 0;
        bool are_out_of_nonces = false;
    };

    JobSource(Machine& machine, EpochStore& epochs, Observer& observer, algorithms::Algorithm algorithm,
              std::vector<pools::PoolSettings> pools);

    bool is_for(algorithms::Algorithm algorithm, const std::vector<pools::PoolSettings>& pools) const {
        return algorithm == algorithm_ && pools == pools_;
    }

    /// Empty without a live job, and until its epoch is at hand.
    const std::optional<Task>& task() const { return task_; }

    /// Null until the pool has stayed with its epoch for a while.
    std::shared_ptr<const EpochData> next_epoch() const { return next_ ? next_->data : nullptr; }

    /// Brings the task in line with the job and with the epochs that are at hand.
    void follow_epoch();

    void submit(pools::Share share);
    bool has_shares_in_flight() const { return shares_in_flight_ > 0; }

    void prefer(std::size_t pool, pools::PoolClient::PreferHandler on_result) {
        client_.prefer(pool, std::move(on_result));
    }
    void pass_time(std::chrono::milliseconds elapsed, const Cards& cards);
    GroupStatus status() const;

private:
    /// An epoch that a recent job needs, and that was not at hand.
    struct AwaitedEpoch {
        algorithms::Epoch epoch;
        std::size_t pool = 0;
        Time last_needed;
        std::shared_ptr<const EpochStore::Request> request;
    };

    /// A light cache that could not be made.
    struct FailedEpoch {
        algorithms::Epoch epoch;
        std::string cause;
        Time retry_at;
        Time forget_at;
    };

    void on_job(std::size_t pool, std::shared_ptr<const pools::Job> job) override;
    void on_outcome(const pools::ShareOutcome& outcome) override;
    void on_notice(log::Level level, const std::string& text) override;
    std::string why_unusable(const algorithms::Work& work) const override;

    void change_to(std::shared_ptr<const EpochData> data);
    void await(const pools::Job& job);
    void note_failure(const AwaitedEpoch& awaited);
    void watch_nonces(std::chrono::milliseconds elapsed, bool are_out_of_nonces);
    void warn_if_unpaid();

    Clock& clock_;
    const algorithms::Algorithm algorithm_;
    const std::vector<pools::PoolSettings> pools_;
    EpochStore& epochs_;
    Observer& observer_;
    GroupStatus status_;
    std::optional<std::size_t> last_pool_;
    std::shared_ptr<const pools::Job> job_;
    std::optional<Task> task_;
    std::uint64_t shares_in_flight_ = 0;

    std::shared_ptr<const EpochData> current_;
    std::shared_ptr<const EpochData> previous_;
    std::shared_ptr<const EpochStore::Request> next_;
    std::vector<AwaitedEpoch> awaited_;
    std::optional<Time> look_ahead_at_;
    std::optional<FailedEpoch> failed_;
    BackOff epoch_retry_wait_;

    Duration starving_{};  ///< the time without nonces, less the time with them since
    std::uint32_t starving_bits_ = 0;
    Time starving_bits_expire_;
    std::optional<Time> warn_at_;

    pools::PoolClient client_;
};

}  // namespace adit::mining
