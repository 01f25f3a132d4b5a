#pragma once

#include "base/pacing.hpp"
#include "devices/host.hpp"

#include <map>
#include <optional>
#include <set>

namespace adit::devices {

/// Decides whether a card's plugin gets another worker after one has failed.
class RestartPolicy {
public:
    static constexpr int max_failures = 3;
    /// A worker that has run this long clears the count of failures.
    static constexpr std::chrono::minutes healthy_uptime{10};

    /// Returns how long to wait before the restart, or nothing if the plugin has failed too often.
    std::optional<std::chrono::seconds> after_failure(Duration uptime) {
        failures_ = uptime >= healthy_uptime ? 1 : failures_ + 1;
        if (failures_ >= max_failures) {
            return std::nullopt;
        }
        return std::chrono::seconds(1 << (failures_ - 1));
    }

private:
    int failures_ = 0;
};

/// Keeps one worker running on a card. After a failure it restarts the worker, then moves to the card's next
/// plugin, and then quarantines the card for a while. It never gives up, and tries the best plugin again
/// later.
class CardWorker {
public:
    class Observer {
    public:
        virtual ~Observer() = default;
        /// A new worker has started. It knows nothing of what earlier ones were sent.
        virtual void on_started() = 0;
        /// Gets every report but Log and Failure, which the CardWorker handles.
        virtual void on_report(const worker::Report& report) = 0;
    };

    /// The first worker starts when the loop runs.
    CardWorker(Host& host, const rig_file::Healing& healing, Card card, Observer& observer);

    /// Takes new settings. It restarts the worker only if they change how the card is opened.
    void reconfigure(Card card);
    /// Takes what a later survey has found of the card. It never ends a running worker.
    void update(Card card);
    /// Starts the next worker at once, if the card is waiting for one.
    void retry_now();
    /// Ends the worker, and starts no other until reconfigure().
    void stop();
    /// Starts a new worker, and forgets the failures of those before it.
    void replace_worker();
    /// A card that is set aside has no worker, and so holds none of its memory.
    void set_aside(bool is_aside);

    /// Sends a command to the worker. Does nothing unless running().
    void send(worker::Command command);

    /// Ends the worker, and recovers as if it had failed for this cause.
    void fail(const std::string& cause, adit_status status = ADIT_DEVICE_LOST);

    /// Records that the worker has completed a batch, or part of a build.
    void note_progress(bool is_hashing);
    /// Call this at regular intervals. It fails a worker that has work and makes no progress, reports one
    /// that cannot be killed, and goes back to a better plugin when that is due.
    void pass_time(std::chrono::milliseconds elapsed, bool has_work);

    const Card& card() const { return card_; }
    const std::string& backend() const { return route_.backend; }
    bool running() const { return link_ && !link_->is_ending(); }
    bool has_opened_card() const { return running() && current_.opened; }
    bool has_process() const { return link_ != nullptr; }
    bool stopped() const { return stopped_; }
    bool is_set_aside() const { return is_set_aside_; }
    bool quarantined() const { return quarantined_; }
    bool is_missing() const { return card_.is_missing() && !has_opened_card(); }
    /// Whether the last worker found too little free memory even to open the card.
    bool lacks_memory() const { return lacks_memory_; }
    /// Whether a survey may help, because the card is missing, cannot be opened, or lacks its best plugin.
    bool needs_survey() const;
    /// Whether every plugin has refused the card and it has never hashed, so that its settings must be wrong.
    bool is_hopeless() const { return quarantined_ && only_refused_; }
    const std::string& last_fault() const { return last_fault_; }
    /// Returns how long it is until the next worker starts, while the card waits for that.
    std::optional<std::chrono::seconds> time_to_next_start() const;
    std::uint64_t restarts() const { return failures_; }
    /// Returns how long the worker has had work and has reported no progress.
    std::chrono::milliseconds silence() const { return current_.silence; }

private:
    /// What is known of one worker process. Each new worker starts with a fresh one.
    struct WorkerState {
        Time began;
        bool opened = false;
        bool has_hashed = false;
        bool ended_on_purpose = false;  ///< If so, its end does not count as a failure.
        std::chrono::milliseconds silence{};
        std::chrono::milliseconds time_ending{};  ///< How long ago it was asked to end.
        std::optional<worker::Failure> failure;
    };

    /// Says when a plugin that has failed on the card is tried again, while a fallback mines.
    struct PluginRetry {
        Time due;
        BackOff wait;
    };

    void start_after(Duration delay);
    void start();
    void return_to_better_plugin();
    void end(const worker::Failure& failure);
    void on_report(const worker::Report& report);
    void on_end(const std::string& ending);
    void recover(const worker::Failure& failure);
    void quarantine(const std::string& cause);
    /// Returns the first route after the named backend's that the last survey found, or null. With an empty
    /// name, that is the best route.
    const Route* route_after(const std::string& backend) const;
    std::string describe(const std::string& cause) const;

    Host& host_;
    const rig_file::Healing& healing_;
    Card card_;
    Observer& observer_;
    Route route_;               ///< The route of the present worker, or of the last.
    std::string next_backend_;  ///< The next worker uses this backend, or the best if it is empty.
    RestartPolicy policy_;
    std::map<std::string, PluginRetry> plugin_retries_;  ///< The key is the backend.
    std::set<std::string> have_opened_;  ///< The backends that have opened the card with these settings.
    BackOff quarantine_wait_;
    BackOff reopen_wait_;
    Time next_healing_command_ = Time::min();  ///< A quarantine before this time does not run the command.
    bool stopped_ = false;
    bool is_set_aside_ = false;
    bool quarantined_ = false;
    bool lacks_memory_ = false;
    bool cannot_open_ = false;
    bool opened_since_quarantine_ = false;
    bool only_refused_ = true;  ///< The card has never hashed, and every failure was a plugin's refusal.
    std::uint64_t failures_ = 0;
    std::string last_fault_;
    WorkerState current_;
    Time next_start_;
    Timer start_timer_;
    std::unique_ptr<WorkerLink> link_;
};

}  // namespace adit::devices
