#pragma once

#include "base/back_off.hpp"
#include "devices/host.hpp"
#include "devices/restart_policy.hpp"

#include <map>

namespace adit::devices {

/// Keeps one worker running on a card. After a failure it restarts the worker, then moves to the card's next
/// plugin, then quarantines the card for a while. It never gives up, and goes back to the best plugin.
class CardWorker {
public:
    class Observer {
    public:
        virtual ~Observer() = default;
        /// A new worker, which knows nothing of what earlier ones were sent.
        virtual void on_started() = 0;
        virtual void on_report(const worker::Report& report) = 0;
    };

    /// The first worker starts when the loop runs.
    CardWorker(Host& host, const rig_file::Healing& healing, Card card, Observer& observer);

    /// Takes new settings. It restarts the worker only if they change how the card is opened.
    void reconfigure(Card card);
    /// Takes what a later search has found of the card. A running worker goes on, whatever that is.
    void update(Card card);
    /// Ends any wait for the next worker.
    void retry_now();
    /// Ends the worker, until reconfigure().
    void stop();

    /// Does nothing unless running().
    void send(worker::Command command);

    /// Ends the worker as one that has failed.
    void fail(const std::string& cause, adit_status status = ADIT_DEVICE_LOST);

    /// It has completed a batch, or got on with a build.
    void note_progress(bool is_hashing);
    /// Fails a worker that has work and makes no progress.
    void pass_time(std::chrono::milliseconds elapsed, bool has_work);

    const Card& card() const { return card_; }
    const std::string& backend() const { return route_.backend; }
    bool running() const { return link_ && !link_->is_ending(); }
    bool has_opened_card() const { return running() && life_.opened; }
    bool has_process() const { return link_ != nullptr; }
    bool stopped() const { return stopped_; }
    bool quarantined() const { return quarantined_; }
    bool is_missing() const { return card_.is_missing() && !has_opened_card(); }
    /// Its last worker found too little free memory even to open it.
    bool lacks_memory() const { return lacks_memory_; }
    /// A search for cards may help: it is missing, cannot be opened, or does without its best plugin.
    bool needs_survey() const;
    /// Every plugin has refused the card outright, and it has never hashed: its settings are wrong.
    bool is_hopeless() const { return quarantined_ && only_refused_; }
    const std::string& last_fault() const { return last_fault_; }
    std::uint64_t restarts() const { return failures_; }
    /// How long the worker has had work and has reported no progress.
    std::chrono::milliseconds silence() const { return life_.silence; }

private:
    /// What is known of the worker that exists now.
    struct Life {
        Time began;
        bool opened = false;
        bool has_hashed = false;
        bool replaced = false;  ///< its end is no failure
        std::chrono::milliseconds silence{};
        std::chrono::milliseconds dying{};
        std::optional<worker::Failure> failure;
    };

    /// When a plugin that has failed the card is tried again, while a later one mines it.
    struct Comeback {
        Time due;
        BackOff wait;
    };

    void start_after(Duration delay);
    void start();
    void replace_worker();
    void return_to_better_plugin();
    void end(const worker::Failure& failure);
    void on_report(const worker::Report& report);
    void on_end(const std::string& ending);
    void recover(const worker::Failure& failure);
    void quarantine(const std::string& cause);
    /// The first route that the last search found, after the named backend's. Null if there is none.
    const Route* route_after(const std::string& backend) const;
    std::string describe(const std::string& cause) const;

    Host& host_;
    const rig_file::Healing& healing_;
    Card card_;
    Observer& observer_;
    Route route_;               ///< of the present or the last worker
    std::string next_backend_;  ///< for the next worker; empty for the best
    RestartPolicy policy_;
    std::map<std::string, Comeback> comebacks_;  ///< by backend
    std::set<std::string> have_opened_;  ///< the backends that have opened the card with these settings
    BackOff quarantine_wait_;
    BackOff reopen_wait_;
    Time next_alarm_ = Time::min();
    bool stopped_ = false;
    bool quarantined_ = false;
    bool lacks_memory_ = false;
    bool cannot_open_ = false;
    bool opened_since_quarantine_ = false;
    bool only_refused_ = true;
    std::uint64_t failures_ = 0;
    std::string last_fault_;
    Life life_;
    Timer start_timer_;
    std::unique_ptr<WorkerLink> link_;
};

}  // namespace adit::devices
