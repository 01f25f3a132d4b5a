#pragma once

#include "farm/restart_policy.hpp"
#include "supervisor/alarm_command.hpp"
#include "supervisor/worker_link.hpp"

namespace adit::supervisor {

/// Keeps one worker running on a card. After a failure it restarts the worker, then moves to the card's next
/// plugin, then quarantines the card for a while.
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
    CardWorker(net::EventLoop& loop, const rig::Healing& healing, AlarmCommand& alarm, Card card,
               Observer& observer);

    /// Takes new settings. It restarts the worker only if they change how the card is opened.
    void reconfigure(Card card);
    /// Ends the worker, until reconfigure().
    void stop();

    /// Does nothing unless running().
    void send(worker::Command command);

    /// Ends the worker as one that has failed.
    void fail(const std::string& cause);

    /// It has completed a batch, or got on with a build.
    void note_progress(bool is_hashing);
    /// Fails a worker that has work and makes no progress.
    void pass_time(std::chrono::milliseconds elapsed, bool has_work);

    const Card& card() const { return card_; }
    const Route& route() const { return card_.routes[route_]; }
    bool running() const { return link_ && !link_->is_ending(); }
    bool has_process() const { return link_.has_value(); }
    bool stopped() const { return stopped_; }
    bool quarantined() const { return quarantined_; }
    /// Every plugin has refused the card outright, and it has never hashed: its settings are wrong.
    bool is_hopeless() const { return quarantined_ && only_refused_; }
    const std::string& last_fault() const { return last_fault_; }
    std::uint64_t restarts() const { return failures_; }

private:
    /// What is known of the worker that exists now.
    struct Life {
        worker::Clock::time_point began = worker::Clock::now();
        bool opened = false;
        bool has_hashed = false;
        bool replaced = false;  ///< its end is no failure
        std::chrono::milliseconds silence{};
        std::chrono::milliseconds dying{};
        std::optional<worker::Failure> failure;
    };

    void start_after(std::chrono::milliseconds delay);
    void start();
    void end(const worker::Failure& failure);
    void on_report(const worker::Report& report);
    void on_end(const std::string& ending);
    void recover(const worker::Failure& failure);
    std::string describe(const std::string& cause) const;

    net::EventLoop& loop_;
    const rig::Healing& healing_;
    AlarmCommand& alarm_;
    Card card_;
    Observer& observer_;
    std::size_t route_ = 0;
    farm::RestartPolicy policy_;
    bool stopped_ = false;
    bool quarantined_ = false;
    bool only_refused_ = true;
    std::uint64_t failures_ = 0;
    std::string last_fault_;
    Life life_;
    net::Timer start_timer_;
    std::optional<WorkerLink> link_;
};

}  // namespace adit::supervisor
