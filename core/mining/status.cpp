#include "mining/status.hpp"

#include "base/format.hpp"
#include "pools/job.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace adit::mining {

using pools::Verdict;

void count_share(ShareCounts& counts, const pools::ShareOutcome& outcome) {
    switch (outcome.verdict) {
        case Verdict::accepted:
            ++counts.accepted;
            counts.blocks += outcome.is_block ? 1 : 0;
            counts.best_share_hashes = std::max(counts.best_share_hashes, outcome.share_hashes);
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

std::string difficulty_text(double hashes, double hashes_per_difficulty) {
    const double difficulty = hashes / hashes_per_difficulty;
    return difficulty < 999.95 ? fmt::format("{:.4g}", difficulty) : scaled(difficulty, "");
}

}  // namespace adit::mining
