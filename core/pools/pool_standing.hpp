#pragma once

#include "base/clock.hpp"
#include "pools/job.hpp"
#include "pools/pool_settings.hpp"

#include <deque>

namespace adit::pools {

/// Judges whether one pool pays, by its jobs and by what becomes of our shares. It outlasts connections, and
/// a fault stays on record until the pool shows that it is gone. One that has not yet proved itself is judged
/// sooner, since the rig may have come from another that did not pay.
class PoolStanding {
public:
    PoolStanding(const PoolTimeouts& timeouts, Duration block_time)
        : timeouts_{timeouts}, block_time_{block_time} {}

    void record_job(const Hash256& header, bool is_first_of_connection, Time now);
    void record_share(Verdict verdict, Time now);
    /// Call it now and then while the pool has a job.
    void check_age_of_job(Time now);
    /// Mining moves away from it, for a failure or for lack of new jobs.
    void record_leaving(bool gave_no_new_job);

    /// It has refused or ignored more shares than chance explains. Two accepted ones clear that.
    bool loses_shares() const { return loses_shares_; }
    /// Its jobs have stopped. A new one clears that, unless it may just be the new connection's.
    bool is_frozen() const { return is_frozen_; }
    /// It keeps resending a job that is getting old, so it is time to see whether other pools have new ones.
    bool repeats_old_job(Time now) const { return has_repeated_for(2, now); }
    /// The chain has probably left that job behind.
    bool is_overdue(Time now) const { return has_repeated_for(4, now); }
    /// It has lost several shares, though chance may yet explain them.
    bool is_losing_streak() const;
    /// The present connection has brought a new job since its first.
    bool has_fresh_job() const { return has_fresh_job_; }
    /// It has shown a new job since mining last left it.
    bool has_renewed_job() const { return has_renewed_job_; }

private:
    Duration job_age_limit(int blocks) const;
    bool has_repeated_for(int blocks, Time now) const {
        return repeats_ && now - last_new_job_ >= job_age_limit(blocks);
    }

    PoolTimeouts timeouts_;
    Duration block_time_;

    std::deque<Hash256> recent_headers_;
    Time last_new_job_;
    bool shares_headers_ = false;  ///< two connections have got its last job
    bool repeats_ = false;
    bool has_fresh_job_ = false;
    bool has_renewed_job_ = false;
    bool is_frozen_ = false;

    int lost_shares_ = 0;  ///< less those that were accepted since the first of them
    Time losing_since_;
    bool has_accepted_ = false;
    bool loses_shares_ = false;
};

}  // namespace adit::pools
