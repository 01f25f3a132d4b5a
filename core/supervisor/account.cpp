#include "supervisor/account.hpp"

#include "console/log.hpp"
#include "console/text.hpp"

namespace adit::supervisor {

void Account::add(const net::ShareOutcome& outcome) {
    switch (outcome.verdict) {
        case stratum::Verdict::accepted:
            ++accepted;
            break;
        case stratum::Verdict::stale:
            ++stale;
            break;
        case stratum::Verdict::rejected: {
            ++rejected;
            const std::string reason =
                outcome.reason.empty() ? "no reason given" : outcome.reason.substr(0, 80);
            const bool has_room = reject_reasons.size() < max_reasons || reject_reasons.contains(reason);
            ++reject_reasons[has_room ? reason : "other reasons"];
            break;
        }
        case stratum::Verdict::unanswered:
            ++unanswered;
            break;
    }
    if (outcome.latency) {
        ++answers;
        total_latency += *outcome.latency;
    }
}

std::string Account::text() const {
    std::vector<std::string> reasons;
    reasons.reserve(reject_reasons.size());
    for (const auto& [reason, count] : reject_reasons) {
        reasons.push_back(fmt::format("{}: {}", reason, count));
    }
    std::string line =
        fmt::format("{} accepted, {} stale, {} rejected{}, {} unanswered", accepted, stale, rejected,
                    reasons.empty() ? "" : " (" + console::joined(reasons, "; ") + ")", unanswered);
    if (answers > 0) {
        const std::chrono::duration<double, std::milli> total = total_latency;
        line += fmt::format(", latency {:.1f} ms", total.count() / static_cast<double>(answers));
    }
    return line;
}

}  // namespace adit::supervisor
