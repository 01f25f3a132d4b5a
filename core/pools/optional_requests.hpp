#pragma once

#include "base/clock.hpp"
#include "pools/dialects/events.hpp"

#include <map>
#include <set>

namespace adit::pools {

/// Learns which optional requests one pool does not want, whether it says so or hangs up on them.
class OptionalRequests {
public:
    using Methods = std::set<OptionalMethod>;

    explicit OptionalRequests(Methods refused = {}) : refused_{std::move(refused)} {}

    bool allows(OptionalMethod method) const;

    void on_connect() { unanswered_.clear(); }
    void record(const OptionalRequest& request, Time now);

    /// The pool hung up before its first job. Returns true if an optional request may be why, which the next
    /// connection then leaves out.
    bool suspect_unanswered();
    /// Leaving them out gave a job, or did not help.
    void confirm_suspicion() {
        refused_.merge(suspected_);
        drop_suspicion();
    }
    void drop_suspicion() { suspected_.clear(); }

    /// The pool hung up after it had given a job.
    void on_hang_up(Time now);

    /// Those that are worth remembering after a restart.
    const Methods& refused() const { return refused_; }

private:
    Methods refused_;
    Methods refused_for_now_;  ///< with an error that may pass
    Methods suspected_;
    Methods hung_up_on_;  ///< at the end of the last connection
    /// When each that the pool has not taken was first sent on this connection.
    std::map<OptionalMethod, Time> unanswered_;
};

}  // namespace adit::pools
