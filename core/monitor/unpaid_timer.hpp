#pragma once

#include "base/clock.hpp"
#include "mining/status.hpp"

#include <functional>
#include <string>

namespace adit::monitor {

/// Measures how long the whole rig has earned nothing, for `exit_if_unpaid`.
///
/// An accepted share sets the time to zero. Shares may be days apart when mining solo, so hashing for a pool
/// or node that is not known to leave it unpaid also counts as earning, and runs the time back. The time
/// stands still while the rig is paused, or builds a DAG for such a pool.
class UnpaidTimer {
public:
    using StatusReader = std::function<mining::RigStatus()>;
    /// Receives a text such as "the rig has earned nothing for 15 minutes: etchash has no pool".
    using Handler = std::function<void(const std::string& reason)>;

    UnpaidTimer(Clock& clock, StatusReader read_status, Handler on_limit);

    /// Zero means no limit. The time that has run so far counts against a new limit too.
    void set_limit(Duration limit);

    /// Whether the handler has been called, which happens only once.
    bool has_run_out() const { return has_run_out_; }

private:
    void look();

    StatusReader read_status_;
    Handler on_limit_;
    Duration limit_{};
    Duration unpaid_{};
    std::uint64_t accepted_ = 0;
    bool has_run_out_ = false;
    Timer timer_;
};

}  // namespace adit::monitor
