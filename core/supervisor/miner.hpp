#pragma once

#include "farm/nonce_ledger.hpp"
#include "farm/rate_meter.hpp"
#include "farm/wrong_result_policy.hpp"
#include "supervisor/card_worker.hpp"
#include "supervisor/inspector.hpp"
#include "supervisor/thermostat.hpp"

namespace adit::supervisor {

/// Mines one card: turns its feed's tasks into commands for its worker, and follows the worker's reports.
class Miner : private CardWorker::Observer, private Inspector::Observer {
public:
    /// What the miners of a rig share.
    struct Commons {
        net::EventLoop& loop;
        const rig::Rig& settings;
        farm::NonceLedger& nonces;
        Background& verifier;
        AlarmCommand& alarm;
        std::function<bool(const Miner&)> may_build;
    };

    /// Its shares carry the id as their device.
    Miner(const Commons& commons, std::size_t id, Card card, std::shared_ptr<Feed> feed);

    void reconfigure(Card card, std::shared_ptr<Feed> feed);
    void set_paused(bool paused);
    void stop() { worker_.stop(); }
    /// No further share will come.
    bool finished() const { return worker_.stopped() && !worker_.has_process() && inspector_.backlog() == 0; }

    /// Brings the worker in line with the feed. It costs nothing if nothing has changed.
    void dispatch();
    void pass_time(std::chrono::milliseconds elapsed);
    void enter(const net::ShareOutcome& outcome);

    std::size_t id() const { return id_; }
    const CardWorker& worker() const { return worker_; }
    const Card& card() const { return worker_.card(); }
    const std::shared_ptr<Feed>& feed() const { return feed_; }
    bool is_building() const { return worker_.running() && session_.building; }
    double hashrate() const { return meter_.rate(worker::Clock::now()); }
    watch::Device status() const;

private:
    struct Assignment {
        std::uint64_t generation = 0;
        Task task;
    };

    /// What the running worker has been told and has said.
    struct Session {
        std::shared_ptr<const EpochData> data;  ///< of the last Prepare
        bool building = false;
        double build_fraction = 0;
        bool out_of_memory = false;
        std::optional<std::uint64_t> asked_ahead;
        std::optional<std::uint64_t> built_ahead;

        bool searching = false;  ///< for the last assignment
        bool out_of_nonces = false;
        std::deque<Assignment> assignments;  ///< that hits may still come for
        std::uint64_t lease_size = 1 << 16;
        std::uint64_t hits_received = 0;
        std::uint64_t hits_allowed = 0;
        farm::WrongResultPolicy wrong_results;
    };

    void on_started() override;
    void on_report(const worker::Report& report) override;
    void on_share(const Task& task, const adit_hit& hit) override;
    void on_wrong_result() override;
    void on_shortfall(double verified_fraction) override;
    void on_room() override;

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
    bool is_current(std::uint64_t dataset) const;
    watch::State state() const;

    const Commons& commons_;
    const std::size_t id_;
    std::shared_ptr<Feed> feed_;
    bool paused_ = false;
    std::uint64_t generation_ = 0;
    Session session_;
    farm::RateMeter meter_;
    watch::Shares shares_;
    std::optional<worker::Clock::time_point> last_share_;
    Thermostat thermostat_;
    Inspector inspector_;
    CardWorker worker_;
};

}  // namespace adit::supervisor
