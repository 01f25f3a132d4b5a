#pragma once

#include "base/pacing.hpp"
#include "mining/card_room.hpp"
#include "mining/dataset_store.hpp"
#include "mining/share_account.hpp"
#include "mining/status.hpp"
#include "pools/pool_client.hpp"

namespace adit::mining {

class JobSource;

/// A job, with all that it takes to mine it and to hand in its shares.
struct Task {
    std::shared_ptr<const pools::Job> job;
    std::shared_ptr<const HostDataset> data;
    std::weak_ptr<JobSource> source;
};

/// Supplies the work of one group of cards. It takes jobs from the group's pools, gets the datasets that they
/// need, and hands shares back.
class JobSource : private pools::PoolObserver, public std::enable_shared_from_this<JobSource> {
public:
    class Observer {
    public:
        virtual ~Observer() = default;
        virtual void on_task_changed() = 0;
        virtual void on_outcome(const JobSource& source, const pools::ShareOutcome& outcome) = 0;
        /// Whether the source has working cards, and a dataset of this size is too large for each.
        virtual bool fits_no_card(const JobSource& source, std::uint64_t dataset_bytes) const = 0;
    };

    /// How the group's cards are doing.
    struct Cards {
        double hashrate = 0;
        bool are_out_of_nonces = false;
    };

    /// With no pools, its only job is the one given to set_local_work().
    JobSource(Machine& machine, DatasetStore& datasets, Observer& observer, algorithms::Algorithm algorithm,
              std::vector<pools::PoolSettings> pools);

    bool is_for(algorithms::Algorithm algorithm, const std::vector<pools::PoolSettings>& pools) const {
        return algorithm == algorithm_ && pools == pools_;
    }

    algorithms::Algorithm algorithm() const { return algorithm_; }
    const std::string& pool_name(std::size_t pool) const { return status_.pools.at(pool).name; }
    void set_name(std::string name) { status_.name = std::move(name); }
    /// Carries on the totals of a source that this one replaces.
    void take_totals_of(const JobSource& earlier) { totals_ = earlier.totals_; }

    /// For `adit bench`: a job that no pool knows, and that never changes.
    void set_local_work(const algorithms::Work& work) {
        on_job(0, std::make_shared<pools::Job>(pools::Job{.id = "local", .work = work}));
    }

    /// It is empty while there is no job, and until the job's dataset is in memory.
    const std::optional<Task>& task() const { return task_; }

    /// The next epoch's dataset. It is null until the pool has stayed with its epoch for a while.
    std::shared_ptr<const HostDataset> next_epoch() const { return next_ ? next_->data : nullptr; }

    /// Updates the task after the job has changed or a dataset has been made.
    void follow_epoch();

    void submit(pools::Share share);
    bool has_shares_in_flight() const { return shares_in_flight_ > 0; }

    void prefer(std::size_t pool, pools::PoolClient::PreferHandler on_result) {
        client_->prefer(pool, std::move(on_result));
    }
    void pass_time(std::chrono::milliseconds elapsed, const Cards& cards);
    GroupStatus status() const;

private:
    /// An epoch that a recent job needs, and that was not in memory.
    struct AwaitedEpoch {
        algorithms::Epoch epoch;
        std::size_t pool = 0;
        Time last_needed;
        std::shared_ptr<const DatasetStore::Request> request;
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
    void on_reject_run(const std::string& text) override;
    std::string why_unusable(const algorithms::Work& work) const override;

    void change_to(std::shared_ptr<const HostDataset> data);
    void await(const pools::Job& job);
    void note_failure(const AwaitedEpoch& awaited);
    void watch_nonces(std::chrono::milliseconds elapsed, bool are_out_of_nonces);
    void warn_if_unpaid();

    Clock& clock_;
    const algorithms::Algorithm algorithm_;
    const std::vector<pools::PoolSettings> pools_;
    DatasetStore& datasets_;
    Observer& observer_;
    GroupStatus status_;
    std::shared_ptr<GroupTotals> totals_ = std::make_shared<GroupTotals>();
    std::vector<std::string> pool_keys_;  ///< Each pool's key in the totals.
    std::optional<std::size_t> last_pool_;
    std::shared_ptr<const pools::Job> job_;
    std::optional<Task> task_;
    std::uint64_t shares_in_flight_ = 0;

    std::shared_ptr<const HostDataset> current_;
    std::shared_ptr<const HostDataset> previous_;
    std::shared_ptr<const DatasetStore::Request> next_;
    std::vector<AwaitedEpoch> awaited_;
    std::optional<Time> look_ahead_at_;
    std::optional<FailedEpoch> failed_;
    BackOff epoch_retry_wait_;

    Duration time_without_nonces_{};  ///< It runs down again while there are nonces.
    std::uint32_t too_narrow_bits_ =
        0;  ///< An extranonce of this many bits has left the cards without nonces.
    Time too_narrow_until_;
    std::optional<Time> warn_at_;

    std::optional<pools::PoolClient> client_;
};

}  // namespace adit::mining
