#pragma once

#include "farm/restart_policy.hpp"
#include "supervisor/cards.hpp"
#include "supervisor/worker_link.hpp"

namespace adit::supervisor {

/// Keeps one worker running on a card: restarts it, then moves to the card's next plugin, then gives up.
class CardWorker {
public:
    class Observer {
    public:
        virtual ~Observer() = default;
        /// A new worker, which knows nothing of what earlier ones were sent.
        virtual void on_started() = 0;
        virtual void on_report(const worker::Report& report) = 0;
        virtual void on_ended() = 0;
    };

    /// The first worker starts when the loop runs.
    CardWorker(net::EventLoop& loop, Card card, Observer& observer);

    const Card& card() const { return card_; }
    bool running() const { return link_.has_value(); }
    bool given_up() const { return route_ == card_.routes.size(); }

    /// Does nothing between workers.
    void send(worker::Command command);

    /// Ends the worker for good.
    void stop();

private:
    void start();
    void on_report(const worker::Report& report);
    void on_end(const std::string& ending);
    void recover(const worker::Failure& failure);

    net::EventLoop& loop_;
    const Card card_;
    Observer& observer_;
    std::size_t route_ = 0;
    farm::RestartPolicy restarts_;
    worker::Clock::time_point started_;
    std::optional<worker::Failure> last_words_;
    bool stopped_ = false;
    net::Timer start_timer_;
    std::optional<WorkerLink> link_;
};

}  // namespace adit::supervisor
