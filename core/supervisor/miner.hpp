#pragma once

#include "console/log.hpp"
#include "farm/nonce_ledger.hpp"
#include "farm/rate_meter.hpp"
#include "stratum/job.hpp"
#include "supervisor/card_worker.hpp"
#include "supervisor/epoch_loader.hpp"

namespace adit::supervisor {

/// Mines one card: turns jobs into its worker's commands, and its hits into verified shares.
class Miner : private CardWorker::Observer {
public:
    /// What the miners of a group share.
    struct Commons {
        net::EventLoop& loop;
        farm::NonceLedger& nonces;
        const EpochLoader& epochs;
        Background& verifier;
    };

    enum class State { starting, idle, building, mining, out_of_memory, given_up };

    /// on_share gets shares with no device set.
    Miner(const Commons& commons, Card card, std::function<void(stratum::Share)> on_share,
          std::function<void()> on_given_up);

    /// The job's epoch must be at hand. Null idles the card.
    void assign(std::shared_ptr<const stratum::Job> job);

    void stop() { worker_.stop(); }
    /// After stop(): no further share will come.
    bool finished() const { return !worker_.running() && verifying_ == 0; }

    const Card& card() const { return worker_.card(); }
    State state() const;
    double build_fraction() const { return build_ ? build_->fraction() : 1; }
    const farm::RateMeter& meter() const { return meter_; }
    std::uint64_t wrong_results() const { return wrong_results_; }

private:
    struct Assignment {
        std::uint64_t generation = 0;
        std::shared_ptr<const stratum::Job> job;
    };

    /// What the running worker has been told and has said.
    struct Session {
        std::optional<pow::Epoch> epoch;
        bool out_of_memory = false;
        bool searching = false;              ///< for the last assignment
        std::deque<Assignment> assignments;  ///< that hits may still come for
        std::uint64_t lease_size = 1 << 16;
        std::uint64_t hits_received = 0;
        std::uint64_t hits_allowed = 0;
    };

    void on_started() override;
    void on_report(const worker::Report& report) override;
    void on_ended() override;

    void hear(const worker::Progress& progress);
    void hear(const worker::Built& built);
    void hear(const worker::OutOfMemory& shortage);
    void hear(const worker::NeedNonces& need);
    void hear(const worker::Results& results);

    void dispatch();
    void prepare(const EpochData& data);
    worker::NonceRange lease();
    void verify(const std::shared_ptr<const stratum::Job>& job, const adit_hit& hit);
    void allow_hits();
    void count_wrong(std::uint64_t count);

    Commons commons_;
    std::function<void(stratum::Share)> on_share_;
    std::function<void()> on_given_up_;
    std::shared_ptr<const stratum::Job> job_;
    std::uint64_t generation_ = 0;
    std::uint64_t dataset_ = 0;
    Session session_;
    std::optional<console::BuildProgress> build_;
    std::uint64_t verifying_ = 0;
    std::uint64_t wrong_results_ = 0;
    farm::RateMeter meter_;
    CardWorker worker_;
};

}  // namespace adit::supervisor
