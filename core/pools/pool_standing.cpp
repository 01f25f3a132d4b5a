#include "pools/pool_standing.hpp"

#include <algorithm>
#include <utility>

namespace adit::pools {
namespace {

using namespace std::chrono_literals;

/// A pool that loses one share in twenty by chance reaches this limit less than once in a million shares.
constexpr int lost_shares_limit = 5;
/// This is the limit for a pool that has not accepted a share since mining came to it.
constexpr int lost_shares_limit_at_first = 3;
constexpr int accepted_shares_that_clear = 2;

/// A frozen pool may rotate through a few jobs.
constexpr std::size_t max_recent_headers = 64;
/// Pools send a job twice around a login or a change of difficulty, which means nothing.
constexpr Duration harmless_repeat = 5s;

}  // namespace

void PoolStanding::record_job(const Hash256& header, bool is_first_of_connection, Time now) {
    has_fresh_job_ = has_fresh_job_ && !is_first_of_connection;
    if (std::ranges::find(recent_headers_, header) != recent_headers_.end()) {
        reuses_headers_ = reuses_headers_ || is_first_of_connection;
        // A new connection gets the present job again, which is suspicious only if that is very old.
        const Duration harmless_age =
            is_first_of_connection ? job_age_limit(16) : std::min(harmless_repeat, job_age_limit(1));
        repeats_ = repeats_ || now - last_new_job_ >= harmless_age;
        return;
    }
    recent_headers_.push_front(header);
    recent_headers_.resize(std::min(recent_headers_.size(), max_recent_headers));
    last_new_job_ = now;
    repeats_ = false;
    has_fresh_job_ = !is_first_of_connection;
    // Some pools make a header for each connection, and then the first one proves nothing.
    if (std::exchange(reuses_headers_, false) || !is_first_of_connection) {
        has_renewed_job_ = true;
        is_frozen_ = false;
    }
}

void PoolStanding::record_share(Verdict verdict, Time now) {
    if (verdict == Verdict::accepted) {
        lost_shares_ = std::max(lost_shares_ - 1, 0);
        has_accepted_ = has_accepted_ || !loses_shares_;
        loses_shares_ = loses_shares_ && lost_shares_ > 0;
        return;
    }
    losing_since_ = lost_shares_ == 0 ? now : losing_since_;
    const int limit = has_accepted_ ? lost_shares_limit : lost_shares_limit_at_first;
    // Silence counts double: chance explains it less than a stale share, and it takes longer to see.
    lost_shares_ = std::min(lost_shares_ + (verdict == Verdict::unanswered ? 2 : 1), limit);
    // One stall of the network spoils all shares in flight, but a longer one than this ends the connection.
    if (loses_shares_ || (lost_shares_ == limit && now - losing_since_ >= timeouts_.response)) {
        loses_shares_ = true;
        has_accepted_ = false;
        lost_shares_ = accepted_shares_that_clear;
    }
}

void PoolStanding::check_age_of_job(Time now) {
    is_frozen_ = is_frozen_ || has_repeated_for(8, now);
}

void PoolStanding::record_leaving(bool gave_no_new_job) {
    is_frozen_ = is_frozen_ || gave_no_new_job;
    loses_shares_ = loses_shares_ || is_losing_streak();
    lost_shares_ = loses_shares_ ? accepted_shares_that_clear : lost_shares_;
    has_accepted_ = has_renewed_job_ = false;
}

bool PoolStanding::is_losing_streak() const {
    return lost_shares_ >= lost_shares_limit_at_first;
}

Duration PoolStanding::no_work_limit() const {
    return timeouts_.no_work_limit(std::chrono::duration_cast<std::chrono::milliseconds>(block_time_));
}

Duration PoolStanding::job_age_limit(int blocks) const {
    return std::min<Duration>(no_work_limit(), blocks * block_time_ / (has_renewed_job_ ? 1 : 2));
}

}  // namespace adit::pools
