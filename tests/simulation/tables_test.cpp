// Autolykos2's table, which changes with every block. A simulated card takes 4 s to build one.
#include "simulation/simulated_rig.hpp"

#include <gtest/gtest.h>

namespace adit::test {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t two_fit = 700'000;
constexpr std::uint32_t one_fits = 1'955'000;

void start_at(SimulatedRig& rig, std::uint32_t height) {
    rig.settings.stagger_builds = true;
    rig.mine_ergo(height);
    rig.start();
    ASSERT_TRUE(rig.all_cards_mine_for(0, 2min));
    rig.run_for(6s);
}

/// Returns whether all cards hash the new block within so long after it has reached the rig.
bool change_block(SimulatedRig& rig, std::uint32_t height, Duration within) {
    rig.machine.pools[0].new_ergo_block(height);
    rig.run_for(25ms);
    return rig.all_cards_mine_for(0, within) && rig.mining.snapshot().groups.at(0).epoch == height;
}

TEST(Tables, AreBuiltAheadWhereTwoFitSoThatNoBlockCostsAPause) {
    SimulatedRig rig(3, 1);
    ASSERT_NO_FATAL_FAILURE(start_at(rig, two_fit));
    for (std::uint32_t block = 1; block <= 30; ++block) {
        ASSERT_TRUE(change_block(rig, two_fit + block, 0s)) << block;
        rig.run_for(block % 2 == 0 ? 5s : 100s);
    }
    for (const SimulatedCard& card : rig.machine.cards) {
        EXPECT_EQ(card.builds, 1U);
    }
    EXPECT_GT(rig.machine.pools[0].accepted, 100U);
    EXPECT_EQ(rig.health(), "200 ok\n");
}

TEST(Tables, AreBuiltByAllCardsAtOnceWhereOneFitsHoweverFastBlocksCome) {
    SimulatedRig rig(12, 1);
    ASSERT_NO_FATAL_FAILURE(start_at(rig, one_fits));
    for (std::uint32_t block = 1; block <= 20; ++block) {
        ASSERT_TRUE(change_block(rig, one_fits + block, 4200ms)) << block;
        rig.run_for(3s);
    }
    EXPECT_EQ(rig.machine.cards[11].builds, 21U);
    EXPECT_EQ(rig.machine.cards[11].starts, 1U);
    EXPECT_EQ(rig.health(), "200 ok\n");
}

TEST(Tables, FollowBlocksThatRepeatSkipOvertakeABuildOrGoBack) {
    for (const std::uint32_t height : {two_fit, one_fits}) {
        SimulatedRig rig(2, 1);
        ASSERT_NO_FATAL_FAILURE(start_at(rig, height));
        EXPECT_TRUE(change_block(rig, height, 0s));
        EXPECT_TRUE(change_block(rig, height + 2, 4200ms));
        for (const std::uint32_t blocks : {3, 4, 5}) {
            rig.machine.pools[0].new_ergo_block(height + blocks);
            rig.run_for(1s);
        }
        EXPECT_TRUE(change_block(rig, height + 6, 4200ms));
        EXPECT_TRUE(change_block(rig, height + 5, 4200ms));
        const std::uint64_t accepted = rig.machine.pools[0].accepted;
        rig.run_for(2min);
        EXPECT_GT(rig.machine.pools[0].accepted, accepted);
    }
}

}  // namespace
}  // namespace adit::test
