#include "mining/status.hpp"

#include "algorithms/target.hpp"
#include "mining/share_account.hpp"
#include "pools/share_ledger.hpp"

#include <gtest/gtest.h>

#include <random>

namespace adit::mining {
namespace {

TEST(Account, CountsEachVerdictAndBoundsTheReasons) {
    using namespace std::chrono_literals;
    using pools::Verdict;
    ShareCounts account;
    count_share(account, {.verdict = Verdict::accepted, .latency = 1ms});
    count_share(account, {.verdict = Verdict::stale, .latency = 3ms});
    count_share(account, {.verdict = Verdict::unanswered});
    for (int i = 0; i < 100; ++i) {
        count_share(account, {.verdict = Verdict::rejected, .reason = "job " + std::to_string(i)});
    }
    EXPECT_EQ(std::tuple(account.accepted, account.stale, account.unanswered, account.rejected),
              std::tuple(1, 1, 1, 100));
    EXPECT_EQ(account.total_latency / account.answers, 2ms);
    EXPECT_EQ(account.reject_reasons.at("other reasons"), 100 - max_reject_reasons);
}

TEST(Account, TheMarginHoldsTheTrueRateInAbout19CasesOf20) {
    using namespace std::chrono_literals;
    constexpr double true_rate = 60e6;
    std::mt19937_64 random(1);
    int within = 0;
    for (int round = 0; round < 200; ++round) {
        ShareAccount account;
        const Time end = Time() + 1h + round * 3min;
        account.note_hashing(Time());
        // The pool changes its difficulty with each share.
        double difficulty = 4e9;
        for (Time now;; difficulty = 12e9 - difficulty) {
            const std::chrono::duration<double> wait(
                std::exponential_distribution(true_rate / difficulty)(random));
            if (now += std::chrono::duration_cast<Duration>(wait); now > end) {
                break;
            }
            account.add({.verdict = pools::Verdict::accepted, .job_hashes = difficulty}, now);
            account.add({.verdict = pools::Verdict::stale, .job_hashes = difficulty}, now);
        }
        const EffectiveRate rate = account.effective_rate(end).value();
        EXPECT_LE(rate.span, ShareAccount::window);
        within += std::abs(rate.hashrate - true_rate) <= rate.margin ? 1 : 0;
        EXPECT_EQ(account.effective_rate(end + 7h).value().hashrate, 0);
    }
    EXPECT_NEAR(within, 190, 9);
}

TEST(Account, ABlockIsAnAcceptedShareThatMeetsTheNetworksTarget) {
    using algorithms::target_for_hashes;
    ShareCounts counts;
    pools::ShareLedger ledger(algorithms::Algorithm("ethash"),
                              [&](const pools::ShareOutcome& outcome) { count_share(counts, outcome); });
    const auto submit = [&](std::optional<Hash256> network_target, double hashes, pools::Verdict verdict) {
        const auto job = std::make_shared<pools::Job>();
        job->network_target = network_target;
        ledger.add_job(job);
        ledger.add_share({.job = job, .final_hash = target_for_hashes(hashes)}, Time());
        ledger.record_answer({.ticket = ledger.take_next().value().ticket, .verdict = verdict});
    };
    submit(target_for_hashes(1e12), 0.9e12, pools::Verdict::accepted);
    submit(target_for_hashes(1e12), 5e12, pools::Verdict::stale);
    submit(std::nullopt, 2e12, pools::Verdict::accepted);
    EXPECT_EQ(counts.blocks, 0U);
    submit(target_for_hashes(1e12), 1e12, pools::Verdict::accepted);
    EXPECT_EQ(counts.blocks, 1U);
    EXPECT_EQ(difficulty_text(counts.best_share_hashes, 1), "2.00 T");
}

}  // namespace
}  // namespace adit::mining
