#include "mining/status.hpp"

#include "pools/pool_client.hpp"

#include <gtest/gtest.h>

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

}  // namespace
}  // namespace adit::mining
