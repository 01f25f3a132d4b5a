#pragma once

#include "base/pacing.hpp"
#include "monitor/notify/services.hpp"

namespace adit::monitor {

/// Works as net::post_once(). A simulation brings its own.
using Poster = std::function<net::PendingPost(net::Route, net::HttpPost, net::PostHandler)>;

/// Holds the news for one URL until that has taken it. It keeps only the latest event about each subject, so
/// it stays small however long it must wait, and each message brings the owner up to date.
class Outbox {
public:
    /// This makes at most 149 messages a day, of the 250 that ntfy.sh allows.
    static constexpr int burst = 5;
    static constexpr std::chrono::minutes interval{10};
    /// Telegram allows a group 20 messages a minute, and Slack a webhook one a second.
    static constexpr std::chrono::seconds shortest_gap{3};
    static constexpr std::size_t max_waiting_blocks = 10;

    Outbox(Clock& clock, Poster poster) : clock_(clock), poster_(std::move(poster)), timer_(clock) {}

    /// Call it before anything else, and at each reload. A URL that refused a message is then tried again.
    void configure(std::size_t place, const rig_file::NotifyTarget& target);
    const rig_file::NotifyTarget& target() const { return target_; }

    void add(Event event);

    /// From now on only the service's own limits hold a message back, since Adit is about to exit.
    void hurry();

    /// Whether a message is on its way, or is due before the deadline.
    bool has_message_by(Time deadline) const {
        return !sending_.empty() || (!waiting_.empty() && due() < deadline);
    }

private:
    Time due() const;
    void schedule();
    void send();
    void take_result(const net::PostResult& result);
    void take_failure(const Delivery& delivery);
    void drop_oldest_blocks();

    Clock& clock_;
    Poster poster_;
    std::string name_;
    rig_file::NotifyTarget target_;
    net::Route route_;

    std::vector<Event> waiting_;  ///< Oldest first.
    std::vector<Event> sending_;
    net::PendingPost post_;

    RateLimit limit_{burst, interval};
    BackOff retries_;
    Time gathered_at_;  ///< Cards fail together, so the first event waits a moment for others.
    Time retry_at_;
    Time service_allows_at_;
    bool is_hurried_ = false;
    std::string problem_;  ///< Why the last try failed.
    Timer timer_;
};

}  // namespace adit::monitor
