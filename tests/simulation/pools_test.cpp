// Pools that do not pay, under default settings.
#include "simulation/simulated_rig.hpp"

#include <gtest/gtest.h>

namespace adit::test {
namespace {

using namespace std::chrono_literals;
using enum PoolFault;

struct Case {
    const char* name;
    PoolFault fault;
    const char* problem = nullptr;  ///< as health names it, if the pool keeps giving jobs
    bool makes_header_for_each_connection = false;
};

class UnpaidPool : public testing::TestWithParam<Case> {};

TEST_P(UnpaidPool, IsLeftAndTriedLessAndLessUntilItPaysAgain) {
    SimulatedRig rig(12, 2);
    SimulatedPool& first = rig.machine.pools[0];
    first.makes_header_for_each_connection = GetParam().makes_header_for_each_connection;
    rig.start();
    ASSERT_TRUE(rig.all_cards_mine_for(0, 30s));
    rig.run_for(2min);
    EXPECT_TRUE(rig.machine.pools[1].logins.empty());

    first.set_fault(GetParam().fault);
    ASSERT_TRUE(rig.all_cards_mine_for(1, GetParam().fault == refuses_most_shares ? 4min : 2min));
    const std::size_t logins = first.logins.size();
    const std::uint64_t lost = first.lost;
    EXPECT_GT(rig.run_and_measure(1h, 1), 0.97);
    EXPECT_LE(first.lost - lost, 15U) << "of about 600 shares";
    if (GetParam().problem != nullptr) {
        EXPECT_LE(first.logins.size() - logins, 7U);
    }

    first.set_fault(none);
    ASSERT_TRUE(rig.run_until([&] { return rig.run_and_measure(1min, 0) == 1; }, 40min));
    EXPECT_EQ(rig.health(), "200 ok\n");
    EXPECT_EQ(first.duplicates, 0U);
}

TEST_P(UnpaidPool, WithNoBackupIsKeptWhileTheRigSaysThatItEarnsNothing) {
    SimulatedRig rig(12, 1);
    rig.machine.pools[0].makes_header_for_each_connection = GetParam().makes_header_for_each_connection;
    rig.start();
    ASSERT_TRUE(rig.all_cards_mine_for(0, 30s));
    rig.machine.pools[0].set_fault(GetParam().fault);
    const std::string problem = GetParam().problem != nullptr ? GetParam().problem : "no pool";
    ASSERT_TRUE(rig.run_until([&] { return rig.health().find(problem) != std::string::npos; }, 2min))
        << rig.health();
    if (GetParam().fault != refuses_most_shares) {
        EXPECT_FALSE(rig.run_until([&] { return rig.health() == "200 ok\n"; }, 10min));
    }
    EXPECT_TRUE(rig.run_until([] { return SimulatedRig::events_with("the rig earns nothing") > 0; }, 5min));

    rig.machine.pools[0].set_fault(none);
    EXPECT_TRUE(rig.all_cards_mine_for(0, 1min));
    EXPECT_TRUE(rig.run_until([&] { return rig.health() == "200 ok\n"; }, 1min)) << rig.health();
}

INSTANTIATE_TEST_SUITE_P(
    Simulation, UnpaidPool,
    testing::Values(Case{"down", down}, Case{"silent", silent}, Case{"refuses_logins", refuses_logins},
                    Case{"gives_no_job", gives_no_job},
                    Case{"refuses_shares", refuses_shares, "does not accept our shares"},
                    Case{"calls_shares_stale", calls_shares_stale, "does not accept our shares"},
                    Case{"refuses_most_shares", refuses_most_shares, "does not accept our shares"},
                    Case{"ignores_shares", ignores_shares, "does not accept our shares"},
                    Case{"frozen", frozen, "sends no new jobs"},
                    Case{"frozen_per_connection", frozen, "sends no new jobs", true},
                    Case{"epoch_beyond_memory", epoch_beyond_memory, "fits no card"},
                    Case{"epoch_beyond_free_memory", epoch_beyond_free_memory, "fits no card"},
                    Case{"narrow_extranonce", narrow_extranonce, "too few nonces"}),
    [](const auto& tested) { return tested.param.name; });

TEST(Simulation, APoolThatLosesSomeSharesOrIsQuietWithItsChainIsKept) {
    SimulatedRig rig(12, 2);
    rig.machine.pools[0].stale_chance = 0.1;
    rig.start();
    ASSERT_TRUE(rig.all_cards_mine_for(0, 30s));
    EXPECT_EQ(rig.run_and_measure(1h, 0), 1);
    EXPECT_TRUE(rig.machine.pools[1].logins.empty());

    rig.machine.pools[0].new_block(SimulatedPool::first_epoch);
    rig.chain_is_quiet = true;
    rig.run_for(10s);
    rig.machine.pools[0].drop_connections();
    rig.run_for(2s);
    EXPECT_EQ(rig.run_and_measure(150s, 0), 1);
    EXPECT_TRUE(rig.machine.pools[1].logins.empty()) << "a reconnect is no resend";

    rig.machine.pools[0].new_block(SimulatedPool::first_epoch);
    for (int resends = 0; resends < 9; ++resends) {
        EXPECT_EQ(rig.run_and_measure(10s, 0), 1);
        rig.machine.pools[0].resend_job();
    }
    rig.chain_is_quiet = false;
    rig.machine.pools[0].new_block(SimulatedPool::first_epoch);
    EXPECT_EQ(rig.run_and_measure(5min, 0), 1);
}

TEST(Simulation, APoolWithNoNewJobMustGiveOneBeforeTheReturn) {
    SimulatedRig rig(2, 2);
    rig.start();
    ASSERT_TRUE(rig.all_cards_mine_for(0, 30s));
    rig.chain_is_quiet = true;
    ASSERT_TRUE(rig.all_cards_mine_for(1, 185s));
    for (int blocks = 0; blocks < 20; ++blocks) {
        rig.machine.pools[1].new_block(SimulatedPool::first_epoch);
        EXPECT_EQ(rig.run_and_measure(30s, 1), 1);
    }
    rig.chain_is_quiet = false;
    EXPECT_TRUE(rig.all_cards_mine_for(0, 10min));
}

TEST(Simulation, OneNewJobClearsAPoolThatGivesAllConnectionsTheSameHeader) {
    SimulatedRig rig(2, 2);
    rig.machine.pools[0].set_fault(frozen);
    rig.start();
    ASSERT_TRUE(rig.all_cards_mine_for(1, 2min));
    ASSERT_TRUE(rig.run_until([&] { return rig.machine.pools[0].logins.size() == 2; }, 2min));
    rig.run_for(1s);
    rig.machine.pools[0].set_fault(down);
    rig.run_for(1min);
    rig.chain_is_quiet = true;
    rig.machine.pools[0].set_fault(none);
    EXPECT_TRUE(rig.all_cards_mine_for(0, 90s));
}

TEST(Simulation, ThePoolThatPaysIsFoundBehindTwoThatDoNot) {
    for (const PoolFault fault : {refuses_shares, ignores_shares, frozen, gives_no_job}) {
        SimulatedRig rig(12, 3);
        rig.start();
        ASSERT_TRUE(rig.all_cards_mine_for(0, 30s));
        rig.machine.pools[0].set_fault(fault);
        rig.machine.pools[1].set_fault(fault);
        EXPECT_TRUE(rig.all_cards_mine_for(2, 2min)) << static_cast<int>(fault);
    }
}

TEST(Simulation, AlternatingEpochsCostNoTimeWhereBothFitAndHalfWhereOneDoes) {
    SimulatedRig rig(2, 1);
    rig.machine.cards[1].held_bytes = 3ULL << 30;
    rig.machine.pools[0].set_fault(alternates_epochs);
    rig.start();
    rig.run_for(1min);
    EXPECT_EQ(rig.run_and_measure(30min, 0), 1);
    EXPECT_EQ(rig.machine.cards[0].builds, 2U);
    EXPECT_GT(rig.run_and_measure(30min, 0, 1), 0.45);
}

TEST(Simulation, AlternatingEpochsCostNoTimeUnderStaggeredBuilds) {
    SimulatedRig rig(12, 1);
    rig.settings.stagger_builds = true;
    rig.machine.pools[0].set_fault(alternates_epochs);
    rig.start();
    rig.run_for(5min);
    EXPECT_EQ(rig.run_and_measure(5min, 0, 11), 1);
}

TEST(Simulation, ALightCacheThatNobodyNeedsIsGivenUpAndHoldsUpNoOther) {
    SimulatedRig rig(1, 2);
    rig.machine.pools[0].set_fault(last_epoch);
    rig.start();
    ASSERT_TRUE(rig.run_until(
        [&] { return rig.machine.light_caches_asked_for.contains(algorithms::max_epoch); }, 1s));
    rig.machine.pools[0].set_fault(down);
    EXPECT_TRUE(rig.all_cards_mine_for(1, 12s)) << "its own light cache and dataset take 10 s";
    EXPECT_TRUE(rig.machine.light_caches_asked_for[algorithms::max_epoch].stop_requested());
}

TEST(Simulation, OneStrayJobOfAnotherEpochCostsNothingAfterIt) {
    SimulatedRig rig(1, 1);
    rig.start();
    ASSERT_TRUE(rig.all_cards_mine_for(0, 30s));
    rig.machine.pools[0].set_fault(last_epoch);
    rig.run_for(1s);
    rig.machine.pools[0].set_fault(none);
    rig.run_for(100ms);
    EXPECT_EQ(rig.run_and_measure(1min, 0), 1);
}

TEST(Simulation, ANarrowExtranonceIsSharedAndSurvivesReconnects) {
    SimulatedRig rig(4, 1);
    rig.chain_is_quiet = true;
    rig.machine.pools[0].difficulty = 16 * 0x1p-32;
    rig.machine.pools[0].set_fault(narrow_extranonce);
    for (SimulatedCard& card : rig.machine.cards) {
        card.hashrate = 100;
    }
    rig.start();
    for (int drops = 0; drops < 2; ++drops) {
        ASSERT_TRUE(rig.all_cards_mine_for(0, 30s));
        rig.run_for(10s);
        rig.machine.pools[0].drop_connections();
        rig.run_for(100ms);
    }
    ASSERT_TRUE(rig.all_cards_mine_for(0, 30s));
    ASSERT_TRUE(
        rig.run_until([&] { return rig.health().find("gpu3: not hashing") != std::string::npos; }, 3min));
    rig.run_for(15s);
    for (const SimulatedCard& card : rig.machine.cards) {
        EXPECT_GT(card.hashes, 0.8 * 65'536 / 4);
    }
    EXPECT_EQ(rig.status_of(0).state, mining::CardState::idle);
    EXPECT_EQ(rig.machine.pools[0].duplicates, 0U);
}

TEST(Simulation, PreferSucceedsOnlyWhenMiningHasMoved) {
    for (const PoolFault fault : {none, down, silent, refuses_logins, gives_no_job, epoch_beyond_memory}) {
        SimulatedRig rig(2, 2);
        rig.machine.pools[1].set_fault(fault);
        rig.start();
        ASSERT_TRUE(rig.all_cards_mine_for(0, 30s));
        std::vector<std::string> answers;
        rig.mining.prefer_pool(0, 1, [&](const std::string& failure) { answers.push_back(failure); });
        rig.run_for(9s);
        ASSERT_EQ(answers.size(), 1U);
        EXPECT_EQ(answers[0].empty(), fault == none) << answers[0];
        EXPECT_EQ(rig.run_and_measure(1min, fault == none ? 1 : 0), 1);

        rig.machine.pools[1].set_fault(none);
        EXPECT_TRUE(rig.all_cards_mine_for(1, 5min));
        EXPECT_EQ(answers.size(), 1U);
    }
}

}  // namespace
}  // namespace adit::test
