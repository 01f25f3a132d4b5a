// The entry to this folder. Each second a RigObserver judges the rig's status. For each URL, a TroubleTracker
// makes events of that, and an Outbox posts them. Nothing here waits, so mining is never held up.
#pragma once

#include "monitor/notify/outbox.hpp"
#include "monitor/notify/rig_observer.hpp"
#include "monitor/notify/trouble_tracker.hpp"

#include <list>

namespace adit::monitor {

class Notifier {
public:
    using StatusReader = std::function<mining::RigStatus()>;

    Notifier(Clock& clock, Poster poster, StatusReader read_status);

    /// Notifies these from now on. A URL that stays keeps its unsent news, its limits and what it was told.
    void configure(const std::vector<rig_file::NotifyTarget>& targets);

    /// Sends this as the last news, with any that is waiting. The handler is called within 10 s, sent or not.
    void announce_exit(const std::string& text, std::function<void()> on_done);

private:
    struct Destination {
        Destination(Clock& clock, const Poster& poster) : outbox(clock, poster) {}

        TroubleTracker tracker;
        Outbox outbox;
    };

    void look();
    void finish_by(Time deadline, std::function<void()> on_done);

    Clock& clock_;
    Poster poster_;
    StatusReader read_status_;
    std::optional<RigObserver> observer_;  ///< It is empty while there is nobody to notify.
    std::list<Destination> destinations_;
    Timer timer_;
    Timer exit_timer_;
};

}  // namespace adit::monitor
