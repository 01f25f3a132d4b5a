#pragma once

#include "base/clock.hpp"
#include "pools/job.hpp"
#include "pools/pool_settings.hpp"

#include <deque>

namespace adit::pools {

/// Judges whether one pool pays, by its jobs and by what becomes of our shares. It outlasts connections, and
/// a fault stays on record until the pool shows that it is gone. A pool that has not yet proved itself is
/// judged sooner, since the rig may have come from another that did not pay.
class PoolStanding {
public:
    PoolStanding(const PoolTimeouts& timeouts, Duration block_time)
        : timeouts_{timeouts}, block_time_{block_time} {}

    void record_job(const Hash256& header, bool is_first_of_connection, Time now);
    void record_share(Verdict verdict, Time now);
    /// Marks the pool as frozen if it has resent its job for too long. Call it now and then while the pool
    /// has a job.
    void check_age_of_job(Time now);
    /// Records that mining moves away from the pool, for a failure or for lack of new jobs.
    void record_leaving(bool gave_no_new_job);

    /// Whether it has refused or ignored more shares than chance explains. Two accepted ones clear that.
    bool loses_shares() const { return loses_shares_; }
    /// Whether its jobs have stopped. A new job clears that, unless it may be new only because the connection
    /// is.
    bool is_frozen() const { return is_frozen_; }
    /// Whether it keeps resending a job that is getting old, so it is time to see whether other pools have
    /// new ones.
    bool repeats_old_job(Time now) const { return has_repeated_for(2, now); }
    /// Whether it has resent that job for so long that the chain has probably moved on.
    bool is_overdue(Time now) const { return has_repeated_for(4, now); }
    /// Whether it has lost several shares, though chance may yet explain them.
    bool is_losing_streak() const;
    /// Whether the present connection has brought a new job since its first.
    bool has_fresh_job() const { return has_fresh_job_; }
    /// Whether it has shown a new job since mining last left it.
    bool has_renewed_job() const { return has_renewed_job_; }
    Duration no_work_limit() const;

private:
    /// Returns the time of this many blocks, or half of it for a pool that has shown no new job yet.
    Duration job_age_limit(int blocks) const;
    bool has_repeated_for(int blocks, Time now) const {
        return repeats_ && now - last_new_job_ >= job_age_limit(blocks);
    }

    PoolTimeouts timeouts_;
    Duration block_time_;

    std::deque<Hash256> recent_headers_;
    Time last_new_job_;
    bool reuses_headers_ = false;  ///< Two connections got the same last header.
    bool repeats_ = false;
    bool has_fresh_job_ = false;
    bool has_renewed_job_ = false;
    bool is_frozen_ = false;

    int lost_shares_ = 0;  ///< Each share that is accepted takes one off.
    Time losing_since_;
    bool has_accepted_ = false;
    bool loses_shares_ = false;
};

}  // namespace adit::pools
