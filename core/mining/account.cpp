#include "mining/account.hpp"

#include "base/log.hpp"

namespace adit::mining {

using pools::Verdict;

void enter(ShareCounts& account, const pools::ShareOutcome& outcome) {
    switch (outcome.verdict) {
        case Verdict::accepted:
            ++account.accepted;
            break;
        case Verdict::stale:
            ++account.stale;
            break;
        case Verdict::rejected: {
            ++account.rejected;
            auto& reasons = account.reject_reasons;
            const std::string reason =
                outcome.reason.empty() ? "no reason given" : outcome.reason.substr(0, 80);
            ++reasons[reasons.size() < max_reject_reasons || reasons.contains(reason) ? reason
                                                                                      : "other reasons"];
            break;
        }
        case Verdict::unanswered:
            ++account.unanswered;
            break;
    }
    if (outcome.latency) {
        ++account.answers;
        account.total_latency += *outcome.latency;
    }
}

void log_outcome(const std::string& device, const std::string& pool, const pools::ShareOutcome& outcome) {
    constexpr std::array verdicts{"accepted", "stale", "rejected", "unanswered"};
    std::string line = fmt::format("{}: share {} at {}", device,
                                   verdicts.at(static_cast<std::size_t>(outcome.verdict)), pool);
    if (outcome.latency) {
        line +=
            fmt::format(" in {:.1f} ms", std::chrono::duration<double, std::milli>(*outcome.latency).count());
    }
    if (!outcome.reason.empty()) {
        line += ": " + outcome.reason;
    }
    if (outcome.verdict == Verdict::accepted || outcome.verdict == Verdict::stale) {
        log::routine("{}", line);
    } else {
        log::write(log::Level::warning, line);
    }
}

}  // namespace adit::mining
