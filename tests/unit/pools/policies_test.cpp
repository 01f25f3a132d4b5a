// The parts of the client that need no socket and no clock.
#include "pools/pool_client.hpp"
#include "pools/pool_standing.hpp"
#include "pools/share_ledger.hpp"
#include "unit/pools/expect_text.hpp"

#include <random>

namespace adit::pools {
namespace {

using namespace std::chrono_literals;
using test::holds;

class Ledger : public testing::Test {
protected:
    std::shared_ptr<const Job> add_job(const std::string& id, std::uint8_t header, bool clean,
                                       algorithms::Extranonce extranonce = {}, Hash256 target = {0x0f}) {
        auto job = std::make_shared<const Job>(
            Job{id, {.header = {header}, .target = target, .extranonce = extranonce}, clean});
        ledger.add_job(job);
        return job;
    }

    /// The id of the job under which a share of this one goes out, or "none".
    std::string sent_under(const std::shared_ptr<const Job>& job) {
        ledger.add_share({.job = job, .nonce = job->work.extranonce.value}, {});
        const auto next = ledger.take_next();
        return next ? next->share.job->id : "none";
    }

    std::vector<ShareOutcome> outcomes;
    ShareLedger ledger{algorithms::Algorithm("ethash"),
                       [this](ShareOutcome outcome) { outcomes.push_back(std::move(outcome)); }};
};

TEST_F(Ledger, OnlyACleanJobEndsEarlierOnes) {
    const auto first = add_job("a", 1, true);
    add_job("b", 2, false);
    EXPECT_EQ(sent_under(first), "a");
    add_job("c", 3, true);
    EXPECT_EQ(sent_under(first), "none");
    ASSERT_EQ(outcomes.size(), 1U);
    EXPECT_EQ(outcomes[0].verdict, Verdict::stale);
    EXPECT_FALSE(outcomes[0].latency);
}

TEST_F(Ledger, AShareMovesToAJobWithItsHeaderIfItFitsTheExtranonceAndTarget) {
    constexpr algorithms::Extranonce own{0xaa00000000000000, 8};
    const auto job = add_job("a", 1, true, own);
    add_job("again", 1, true, own);
    EXPECT_EQ(sent_under(job), "again");
    add_job("other extranonce", 1, true, {0xbb00000000000000, 8});
    EXPECT_EQ(sent_under(job), "none");
    add_job("harder", 1, true, own, {0, 0, 0, 0, 1});
    EXPECT_EQ(sent_under(job), "none");

    const auto easiest = add_job("easiest", 1, true, own, {0xff, 0xff, 0xff, 0xff});
    add_job("harder but met", 1, true, own, {0xff, 0xff, 0xff, 0xfe});
    EXPECT_EQ(sent_under(easiest), "harder but met");
}

TEST_F(Ledger, OnlyAShareThatWasNeverWrittenOutlivesItsConnection) {
    const auto job = add_job("a", 1, true);
    ledger.add_share({.job = job, .device = 1}, {});
    ledger.add_share({.job = job, .device = 2}, {});
    ledger.take_next();
    ledger.lose_connection({ledger.take_next().value().ticket});
    ASSERT_EQ(outcomes.size(), 1U);
    EXPECT_EQ(outcomes[0].verdict, Verdict::unanswered);
    EXPECT_EQ(ledger.take_next().value().share.device, 2U);
    EXPECT_FALSE(ledger.take_next());
}

TEST_F(Ledger, ARejectForAnOldHeaderSaysNothingOfTheAlgorithm) {
    const auto job = add_job("a", 1, false);
    ledger.add_share({.job = job}, {});
    ledger.add_share({.job = job}, {});
    EXPECT_TRUE(ledger.record_answer({ledger.take_next().value().ticket, Verdict::rejected}));
    add_job("b", 2, false);
    EXPECT_FALSE(ledger.record_answer({ledger.take_next().value().ticket, Verdict::rejected}));
    EXPECT_EQ(outcomes.at(1).verdict, Verdict::rejected);
}

TEST_F(Ledger, WaitingIsBoundedInNumberAndTime) {
    const auto job = add_job("a", 1, true);
    for (std::size_t device = 0; device <= ShareLedger::max_waiting; ++device) {
        ledger.add_share({.job = job, .device = device}, {});
    }
    ledger.expire(Time{ShareLedger::max_wait - 1ms});
    ASSERT_EQ(outcomes.size(), 1U);
    EXPECT_EQ(outcomes[0].device, 0U);
    ledger.expire(ledger.next_expiry().value());
    EXPECT_EQ(outcomes.size(), ShareLedger::max_waiting + 1);
    EXPECT_TRUE(holds(outcomes.back().reason, "not sent"));
}

TEST_F(Ledger, EveryShareHasExactlyOneOutcomeWhateverHappens) {
    std::mt19937 random{1};
    std::vector jobs{add_job("first", 0, true)};
    std::vector<std::uint64_t> tickets{0};
    std::size_t shares = 0;
    Time now;
    for (int step = 0; step < 20'000; ++step) {
        const auto choice = random() % 20;
        if (choice < 8) {
            ledger.add_share(
                {.job = jobs[jobs.size() - 1 - random() % std::min(jobs.size(), 3UL)], .device = shares++},
                now);
        } else if (const auto next = choice < 13 ? ledger.take_next() : std::nullopt) {
            tickets.push_back(next->ticket);
        } else if (choice < 17) {
            ledger.record_answer({tickets[tickets.size() - 1 - random() % std::min(tickets.size(), 4UL)],
                                  static_cast<Verdict>(random() % 3),
                                  static_cast<RejectCause>(random() % 4)});
        } else if (choice == 17) {
            jobs.push_back(add_job(std::to_string(random() % 9), random() % 4, random() % 2 == 0));
        } else if (choice == 18) {
            ledger.lose_connection({tickets.back()});
        } else {
            ledger.expire(now += 10s);
        }
    }
    ledger.lose_connection({});
    ledger.expire(now + ShareLedger::max_wait);
    std::vector<int> counts(shares);
    for (const auto& outcome : outcomes) {
        ++counts.at(outcome.device);
    }
    EXPECT_EQ(counts, std::vector<int>(shares, 1));
}

TEST(PoolStanding, ASlowChainsJobMayLastLongerUnlessTheOwnerSaysOtherwise) {
    const auto is_frozen_after = [](Duration age, std::chrono::seconds block_time,
                                    const PoolTimeouts& timeouts) {
        PoolStanding standing{timeouts, block_time};
        standing.record_job({1}, true, Time{});
        standing.record_job({2}, false, Time{});
        standing.record_job({2}, false, Time{} + 1min);
        standing.check_age_of_job(Time{} + age);
        return standing.is_frozen();
    };
    EXPECT_TRUE(is_frozen_after(3min, 60s, {}));
    EXPECT_FALSE(is_frozen_after(15min, 120s, {}));
    EXPECT_TRUE(is_frozen_after(16min, 120s, {}));
    EXPECT_TRUE(is_frozen_after(3min, 120s, {.no_work = 3min}));
}

TEST(RejectRun, NamesTheCommonestCauseOfAnUnbrokenRun) {
    RejectRun run;
    const auto refuse = [&run](RejectCause cause) {
        return run.record({.verdict = Verdict::rejected, .cause = cause});
    };
    for (int count = 1; count < RejectRun::length_to_report; ++count) {
        EXPECT_FALSE(refuse(RejectCause::stale));
    }
    EXPECT_FALSE(run.record({.verdict = Verdict::accepted}));
    for (int count = 1; count < RejectRun::length_to_report; ++count) {
        EXPECT_FALSE(refuse(RejectCause::duplicate));
    }
    EXPECT_EQ(refuse(RejectCause::invalid), RejectCause::duplicate);
}

TEST(EpochChangeLimit, AllowsABurstAndThenOneChangeAnInterval) {
    EpochChangeLimit limit;
    const Time start{1h};
    for (std::uint32_t number = 0; number <= EpochChangeLimit::burst; ++number) {
        EXPECT_TRUE(limit.admit({number}, start));
    }
    EXPECT_FALSE(limit.admit({100}, start));
    EXPECT_TRUE(limit.admit({EpochChangeLimit::burst}, start)) << "the epoch in use is no change";
    EXPECT_TRUE(limit.admit({EpochChangeLimit::burst - 1}, start)) << "the one before is still at hand";
    EXPECT_EQ(limit.next_allowed(), start + EpochChangeLimit::interval);
    EXPECT_TRUE(limit.admit({100}, start + EpochChangeLimit::interval));
    EXPECT_FALSE(limit.admit({101}, start + EpochChangeLimit::interval));
}

}  // namespace
}  // namespace adit::pools
