#include "mining/status.hpp"

#include "pools/pool_client.hpp"

namespace adit::mining {

using pools::Verdict;

void count_share(ShareCounts& counts, const pools::ShareOutcome& outcome) {
    switch (outcome.verdict) {
        case Verdict::accepted:
            ++counts.accepted;
            break;
        case Verdict::stale:
            ++counts.stale;
            break;
        case Verdict::rejected: {
            ++counts.rejected;
            auto& reasons = counts.reject_reasons;
            const std::string reason =
                outcome.reason.empty() ? "no reason given" : outcome.reason.substr(0, 80);
            ++reasons[reasons.size() < max_reject_reasons || reasons.contains(reason) ? reason
                                                                                      : "other reasons"];
            break;
        }
        case Verdict::unanswered:
            ++counts.unanswered;
            break;
    }
    if (outcome.latency) {
        ++counts.answers;
        counts.total_latency += *outcome.latency;
    }
}

}  // namespace adit::mining
