#pragma once

#include "pools/pool_memory.hpp"

#include <deque>
#include <string>
#include <vector>

namespace adit::pools {

/// Chooses which dialect to try next with one pool. Pools ban miners for greetings that they do not know, so
/// it tries as few as it can. An attempt makes one connection for each dialect, until one of them gives a
/// job.
class DialectSearch {
public:
    /// How far a connection got without giving a job.
    enum class Progress { none, logged_in, told_of_no_work };

    DialectSearch(Protocol protocol, algorithms::Algorithm algorithm, KnownDialects known = {});

    /// Begins an attempt with the dialect that last worked, and leaves those that were refused until last.
    void restart();

    DialectKind current() const { return untried_.front().dialect; }

    /// Whether other dialects are waiting, so that the current one should not wait long for its first job.
    bool has_more_to_try() const;

    /// Records that the current dialect gave a job.
    void confirm();

    /// Records that the pool was reached but gave no job, and goes on to the next dialect. Returns false if
    /// the attempt has no other dialect to try.
    bool try_next(const Failure& failure, Progress progress = Progress::none);

    /// Says why the attempt failed, once try_next() has returned false.
    const Failure& failure() const { return failure_; }

    const KnownDialects& known() const { return known_; }

private:
    struct Step {
        DialectKind dialect;
        bool second_try = false;  ///< It has logged in before, and now gets the full time for a job.
    };

    /// How much a failure says about the pool. An attempt reports the failure that says most.
    enum class Evidence { none, refused_first_message, logged_in, refused_login };

    Evidence evidence_of(const Failure& failure, Progress progress) const;
    void note_for_report(const Failure& failure, Evidence evidence);
    bool was_refused(const Step& step) const { return known_.refused.contains(step.dialect); }

    std::vector<DialectKind> order_;
    KnownDialects known_;
    /// An outage can look like a wrong dialect, so one that has worked is tried alone this many more times.
    int tries_alone_ = 0;
    int failed_searches_ = 0;

    std::deque<Step> untried_;  ///< It is never empty, and the first is the current one.
    Failure failure_;
    Evidence evidence_ = Evidence::none;
};

}  // namespace adit::pools
