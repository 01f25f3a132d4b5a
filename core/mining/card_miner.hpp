#pragma once

#include "devices/card_worker.hpp"
#include "mining/card_dataset.hpp"
#include "mining/nonce_ledger.hpp"
#include "mining/rate_meter.hpp"
#include "mining/thermostat.hpp"
#include "mining/verifier.hpp"
#include "mining/wrong_result_policy.hpp"

namespace adit::mining {

/// Mines one card: turns its feed's tasks into commands for its worker, and follows the worker's reports.
class CardMiner : private devices::CardWorker::Observer, private Verifier::Observer {
public:
    /// What the miners of a rig share.
    struct Commons {
        Machine& machine;
        const rig_file::Settings& settings;
        NonceLedger& nonces;
        std::function<bool(const CardMiner&)> may_build;
        std::function<void()> on_build_ended;
    };

    /// Its shares carry the id as their device.
    CardMiner(const Commons& commons, std::size_t id, devices::Card card, std::shared_ptr<JobSource> feed);

    /// As those of CardWorker.
    void reconfigure(devices::Card card, std::shared_ptr<JobSource> feed);
    void update(devices::Card card, std::shared_ptr<JobSource> feed);

    /// A card that resumes is tried at once, whatever it was waiting for.
    void set_paused(bool paused);
    void stop() { worker_.stop(); }
    /// No further share will come.
    bool finished() const { return worker_.stopped() && !worker_.has_process() && inspector_.backlog() == 0; }

    /// Brings the worker in line with the feed. It costs nothing if nothing has changed.
    void dispatch();
    void pass_time(std::chrono::milliseconds elapsed);
    void enter(const pools::ShareOutcome& outcome);

    std::size_t id() const { return id_; }
    const devices::CardWorker& worker() const { return worker_; }
    const devices::Card& card() const { return worker_.card(); }
    const std::shared_ptr<JobSource>& feed() const { return feed_; }
    /// Under stagger_builds the other cards wait for it. A build that hangs or crawls loses its turn.
    bool has_turn_to_build() const;
    /// False if a dataset of this size is larger than its memory, or if one no larger lately failed to fit.
    bool may_fit(std::uint64_t dataset_bytes) const;
    /// It would mine a dataset that fits: it is not paused or hot, and its worker works or has just done so.
    bool is_available() const;
    bool is_out_of_nonces() const {
        return worker_.running() && session_.searching && session_.out_of_nonces;
    }
    Time last_hash() const { return last_hash_; }
    double hashrate() const { return meter_.rate(clock_.now()); }
    CardStatus status() const;

private:
    struct Assignment {
        std::uint64_t generation = 0;
        Task task;
    };

    /// What the running worker has been told and has said.
    struct Session {
        CardDataset dataset;
        bool searching = false;  ///< for the last assignment
        bool out_of_nonces = false;
        std::deque<Assignment> assignments;       ///< that hits may still come for
        std::optional<std::uint64_t> lease_size;  ///< that the worker has asked for
        std::uint64_t hits_received = 0;
        std::uint64_t hits_allowed = 0;
        WrongResultPolicy wrong_results;
    };

    /// A dataset that did not fit.
    struct Shortage {
        std::uint64_t dataset_bytes = 0;
        Time forget_at;
    };

    void on_started() override;
    void on_report(const worker::Report& report) override;
    void on_share(const Task& task, const adit_hit& hit) override;
    void on_wrong_result() override;
    void on_shortfall(double verified_fraction) override;
    void on_room() override;

    void hear(const worker::Opened& /*opened*/) { dispatch(); }
    void hear(const worker::Progress& progress);
    void hear(const worker::Built& built);
    void hear(const worker::OutOfMemory& shortage);
    void hear(const worker::NeedNonces& need);
    void hear(const worker::Results& results);
    void hear(const worker::Readings& readings);

    bool prepare(const std::shared_ptr<const EpochData>& data);
    void prepare_ahead();
    void search(const Task& task);
    worker::NonceRange lease();
    CardState state() const;
    bool is_stalled() const;

    const Commons& commons_;
    const Clock& clock_;
    const std::size_t id_;
    std::shared_ptr<JobSource> feed_;
    bool paused_ = false;
    std::uint64_t generation_ = 0;
    Session session_;
    RateMeter meter_;
    ShareCounts shares_;
    std::optional<Time> last_share_;
    Time last_hash_;  ///< or when it was first asked for one
    std::uint64_t restarts_at_last_hash_ = 0;
    std::optional<Shortage> shortage_;
    std::string shortage_text_;
    RateLimit shortage_errors_{3, std::chrono::minutes{10}};
    RateLimit nonce_warnings_{3, std::chrono::minutes{10}};
    RateLimit swap_notices_{6, std::chrono::minutes{10}};
    Thermostat thermostat_;
    Verifier inspector_;
    devices::CardWorker worker_;
};

}  // namespace adit::mining
