#include "mining/share_account.hpp"

#include "pools/job.hpp"

#include <algorithm>
#include <cmath>

namespace adit::mining {

void ShareAccount::add(const pools::ShareOutcome& outcome, Time now) {
    count_share(counts_, outcome);
    if (outcome.verdict != pools::Verdict::accepted) {
        return;
    }
    note_hashing(now);
    if (steps_.empty() || steps_.back().began != step_at(now)) {
        steps_.push_back({step_at(now)});
    }
    steps_.back().hashes += outcome.job_hashes;
    steps_.back().squares += outcome.job_hashes * outcome.job_hashes;
    last_job_hashes_ = outcome.job_hashes;
    while (steps_.front().began < now - window) {
        steps_.pop_front();
    }
}

void ShareAccount::change_algorithm() {
    counts_.best_share_hashes = 0;
    began_.reset();
    steps_.clear();
}

std::optional<EffectiveRate> ShareAccount::effective_rate(Time now) const {
    if (steps_.empty() || now - *began_ < std::chrono::seconds(1)) {
        return std::nullopt;
    }
    const Time from = std::max<Time>(*began_, step_at(now) + step - window);
    Step sum;
    for (const Step& past : steps_) {
        if (past.began >= from) {
            sum.hashes += past.hashes;
            sum.squares += past.squares;
        }
    }
    // Shares come as a Poisson process, so the variance of their sum is the sum of their squares. One more
    // share is added, since that is too low an estimate when there are few.
    const double deviation = std::sqrt(sum.squares + last_job_hashes_ * last_job_hashes_);
    const double seconds = std::chrono::duration<double>(now - from).count();
    return EffectiveRate{sum.hashes / seconds, 1.96 * deviation / seconds,
                         std::chrono::duration_cast<std::chrono::seconds>(now - from)};
}

}  // namespace adit::mining
