#pragma once

#include "control/card_control.hpp"
#include "devices/card_worker.hpp"
#include "mining/card_dataset.hpp"
#include "mining/card_room.hpp"
#include "mining/nonce_ledger.hpp"
#include "mining/rate_meter.hpp"
#include "mining/rig_pause.hpp"
#include "mining/room_notices.hpp"
#include "mining/thermostat.hpp"
#include "mining/verifier.hpp"

namespace adit::mining {

class CardMiner;

/// What `adit bench` adds to a rig. It judges the cards itself, so a card with wrong results is not
/// restarted.
class Benchmark {
public:
    virtual ~Benchmark() = default;
    /// The job that every card mines.
    virtual algorithms::Work work() const = 0;
    virtual AuditPace audit_pace() const = 0;
    /// A new worker is about to be asked for its dataset.
    virtual void before_build(devices::CardWorker& worker) = 0;
    /// The miner has handled this report from its worker.
    virtual void on_report(const devices::Card& card, const worker::Report& report, Verifier& verifier) = 0;
};

/// What a card's miner needs of its rig.
struct RigContext {
    Machine& machine;
    const rig_file::Settings& settings;
    NonceLedger& nonces;
    const RigPause& pause;
    control::Client& control;
    Benchmark* benchmark;  ///< Null when mining.
    AuditPace audit_pace;
    std::function<bool(const CardMiner&)> may_build;
    std::function<void()> on_build_ended;
};

/// Mines on one card: turns its source's tasks into commands for its worker, and follows the worker's
/// reports.
class CardMiner : private devices::CardWorker::Observer, private Verifier::Observer {
public:
    /// Its shares carry the id as their device. The totals must outlive it.
    CardMiner(const RigContext& rig, std::size_t id, devices::Card card, std::shared_ptr<JobSource> source,
              CardTotals& totals);
    ~CardMiner() override;

    /// These two set the source, and pass the card to the CardWorker function of the same name.
    void reconfigure(devices::Card card, std::shared_ptr<JobSource> source);
    void update(devices::Card card, std::shared_ptr<JobSource> source);

    /// A card that resumes is tried at once, whatever it was waiting for.
    void set_paused(bool paused);
    /// Ends any wait for a new worker or for memory. Throws std::invalid_argument if the card is paused.
    void retry();
    void stop() { worker_.stop(); }
    /// Starts a new worker, which builds a new dataset. That does not count as a failure.
    void restart() { worker_.replace_worker(); }
    /// Whether it has stopped, and no further share will come.
    bool finished() const { return worker_.stopped() && !worker_.has_process() && verifier_.backlog() == 0; }

    /// Sends the worker what it needs for the source's present task. It costs nothing if nothing has changed.
    void dispatch();
    void pass_time(std::chrono::milliseconds elapsed);
    void count(const pools::ShareOutcome& outcome) { totals_.shares.add(outcome, clock_.now()); }

    std::size_t id() const { return id_; }
    const devices::CardWorker& worker() const { return worker_; }
    const devices::Card& card() const { return worker_.card(); }
    const std::shared_ptr<JobSource>& source() const { return source_; }
    /// Whether the other cards must wait for its build, under stagger_builds. A build that hangs loses its
    /// turn.
    bool has_turn_to_build() const;
    /// Returns false if the card could not mine with even a part of a dataset of this size.
    bool may_fit(std::uint64_t dataset_bytes) const { return room_.may_fit(dataset_bytes, clock_.now()); }
    /// Whether it would mine a dataset that fits: it is not paused or hot, and its worker works or just did.
    bool is_available() const;
    bool is_out_of_nonces() const {
        return worker_.running() && worker_state_.searching && worker_state_.out_of_nonces;
    }
    Time last_hash() const { return last_hash_; }
    double hashrate() const { return meter_.rate(clock_.now()); }
    CardStatus status() const;
    const HitCount& hit_count() const { return verifier_.totals().count; }
    bool is_timing_variants() const { return worker_state_.is_timing_variants; }
    control::CardControl& control() { return control_; }
    const control::CardControl& control() const { return control_; }

private:
    struct SentSearch {
        std::uint64_t generation = 0;
        Task task;
    };

    /// What the running worker has been told and has said.
    struct WorkerState {
        CardDataset dataset;
        bool searching = false;  ///< Whether it is on the last of the searches.
        bool out_of_nonces = false;
        bool refuses_job = false;         ///< The job's dataset cannot fit, so it keeps the one that it has.
        std::deque<SentSearch> searches;  ///< Hits may still come for these.
        std::optional<std::uint64_t> lease_size;  ///< The number of nonces that it last asked for.
        std::uint64_t hits_received = 0;
        std::uint64_t hits_allowed = 0;
        WrongResultPolicy wrong_results;
        worker::Conditions conditions;
        bool awaits_build = false;  ///< Its build waits until the memory's overclock is off.
        bool is_swapping =
            false;  ///< The last dataset that it was asked for needs no build, or only a routine one.
        bool has_built_table = false;
        bool is_timing_variants = false;
    };

    void on_started() override;
    void on_report(const worker::Report& report) override;
    void on_share(const Task& task, const adit_hit& hit) override;
    void on_wrong_result() override;
    void on_shortfall(double verified_fraction) override;
    void on_backlog_shrunk() override;

    void handle(const worker::Opened& opened);
    void handle(const worker::Progress& progress);
    void handle(const worker::Built& built);
    void handle(const worker::Room& room);
    void handle(const worker::OutOfMemory& shortage);
    void handle(const worker::NeedNonces& need);
    void handle(const worker::Results& results);
    void handle(const worker::Readings& readings);
    void handle(const worker::Tuning& tuning);

    /// Asks for the dataset if that is needed and allowed. Returns whether a search can follow.
    bool prepare(const std::shared_ptr<const HostDataset>& data);
    /// Decides whether the card keeps its dataset and lets this one pass, and says so if it does.
    bool refuses(const std::shared_ptr<const HostDataset>& data);
    void prepare_ahead();
    /// Passes on what the owner has set for the card.
    void take_settings();
    void update_control();
    bool is_paused() const { return paused_ || rig_.pause.cause() != RigPause::Cause::none; }
    rig_file::Thermal thermal_limits() const;
    void ask_for_room();
    void report_shortage(const HostDataset& data, const std::string& cause, bool is_news, const char* remedy);
    bool lacks_room() const { return worker_state_.refuses_job || worker_state_.dataset.is_out_of_memory(); }
    void search(const Task& task);
    worker::NonceRange lease();
    CardState state() const;
    bool is_stalled() const;
    bool is_hashing() const;
    std::optional<Trouble> trouble() const;
    std::optional<Trouble> trouble_while_mining() const;
    std::optional<Trouble> trouble_while_waiting() const;

    const RigContext& rig_;
    const Clock& clock_;
    const std::size_t id_;
    std::shared_ptr<JobSource> source_;
    CardTotals& totals_;
    bool paused_ = false;
    std::chrono::milliseconds time_paused_{};
    std::uint64_t generation_ = 0;
    WorkerState worker_state_;
    RateMeter meter_;
    std::optional<Time> last_share_;
    Time last_hash_;  ///< Before the first hash, when the miner was made.
    std::uint64_t restarts_at_last_hash_ = 0;
    CardRoom room_;
    RoomNotices room_notices_;
    std::string shortage_text_;
    RateLimit shortage_errors_{3, std::chrono::minutes{10}};
    RateLimit nonce_warnings_{3, std::chrono::minutes{10}};
    RateLimit swap_notices_{6, std::chrono::minutes{10}};
    Thermostat thermostat_;
    Verifier verifier_;
    devices::CardWorker worker_;
    control::CardControl control_;
};

}  // namespace adit::mining
