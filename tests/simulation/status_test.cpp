// What the status tells an owner as pools and cards fail, and as the rig file changes.
#include "base/text.hpp"
#include "monitor/status_text.hpp"
#include "simulation/simulated_rig.hpp"

#include <gtest/gtest.h>

namespace adit::test {
namespace {

using namespace std::chrono_literals;
using pools::PoolState;

pools::PoolCondition condition_of(const SimulatedRig& rig, std::size_t pool) {
    return rig.mining.snapshot().groups.at(0).pools.at(pool).condition;
}

std::string trouble_of(const SimulatedRig& rig, std::size_t card) {
    const auto trouble = rig.status_of(card).trouble;
    return trouble ? monitor::trouble_text(*trouble) : "";
}

TEST(Status, TellsADeadPoolFromAnUnpaidOneAndFromOneOnStandby) {
    SimulatedRig rig(12, 4);
    rig.machine.pools[0].set_fault(PoolFault::down);
    rig.machine.pools[1].set_fault(PoolFault::refuses_shares);
    rig.start();
    ASSERT_TRUE(rig.all_cards_mine_for(2, 3min));
    ASSERT_TRUE(rig.run_until([&] { return condition_of(rig, 0).retry_in.has_value(); }, 1min));
    EXPECT_EQ(condition_of(rig, 0).state, PoolState::dead);
    EXPECT_NE(condition_of(rig, 0).problem, "");
    EXPECT_LE(condition_of(rig, 0).retry_in, 1min);
    EXPECT_EQ(condition_of(rig, 1).state, PoolState::unpaid);
    EXPECT_EQ(condition_of(rig, 1).problem, "it does not accept our shares");
    EXPECT_EQ(condition_of(rig, 2).state, PoolState::mining);
    EXPECT_EQ(condition_of(rig, 3).state, PoolState::standby);

    rig.machine.pools[0].set_fault(PoolFault::none);
    ASSERT_TRUE(rig.all_cards_mine_for(0, 3min));
    EXPECT_EQ(condition_of(rig, 0).state, PoolState::mining);
    EXPECT_EQ(condition_of(rig, 2).state, PoolState::standby);
}

TEST(Status, GivesACardsPresentTroubleAndNoRateOnceItHasStopped) {
    SimulatedRig rig(2, 1);
    rig.start();
    EXPECT_FALSE(rig.run_until([&] { return !trouble_of(rig, 1).empty(); }, 1min));
    rig.machine.cards[1].crashes_in_batches = true;
    ASSERT_TRUE(rig.run_until([&] { return rig.status_of(1).restarts == 1; }, 5s));
    EXPECT_EQ(rig.status_of(1).hashrate, 0);
    EXPECT_EQ(trouble_of(rig, 1), "an illegal address. Adit restarts it in 1 s");
    ASSERT_TRUE(
        rig.run_until([&] { return rig.status_of(1).state == mining::CardState::quarantined; }, 5min));
    EXPECT_EQ(trouble_of(rig, 1), "an illegal address. Adit tries it again in 30 s");

    rig.machine.cards[1].crashes_in_batches = false;
    rig.mining.retry("gpu1");
    ASSERT_TRUE(rig.run_until([&] { return trouble_of(rig, 1).empty(); }, 20s));
    rig.run_for(20s);
    rig.machine.cards[1].celsius = 91;
    ASSERT_TRUE(rig.run_until([&] { return rig.status_of(1).state == mining::CardState::too_hot; }, 5s));
    EXPECT_EQ(trouble_of(rig, 1), "its core is at 91 C. It resumes at 70 C");
    EXPECT_EQ(rig.status_of(1).hashrate, 0);

    rig.mining.set_paused("gpu1", true);
    EXPECT_EQ(trouble_of(rig, 1), "");
    EXPECT_THROW(rig.mining.retry("gpu1"), std::invalid_argument);
}

TEST(Status, TotalsOutlastAFailoverAndEveryReloadSaysWhatItChanged) {
    SimulatedRig rig(3, 2);
    rig.start();
    const auto reload = [&] {
        rig.reload();
        return joined(rig.mining.last_changes(), "; ");
    };
    rig.run_for(5min);
    rig.machine.pools[0].set_fault(PoolFault::down);
    rig.run_for(5min);
    EXPECT_EQ(reload(), "");
    const mining::RigStatus before = rig.mining.snapshot();
    ASSERT_GT(before.groups[0].pools[0].shares.accepted, 0U);
    ASSERT_GT(before.devices[2].shares.accepted, 0U);

    rig.settings.pools.erase(rig.settings.pools.begin());
    rig.settings.devices = {
        {.origin = "rig.yaml:9", .match = {.pci = rig.machine.cards[2].address}, .enabled = false}};
    rig.settings.thermal.pause_at = 80;
    EXPECT_EQ(reload(), "every card: pools stratum2+tcp://pool.example:2; gpu2: disabled; thermal changed");
    const mining::RigStatus after = rig.mining.snapshot();
    EXPECT_EQ(after.shares.accepted, before.shares.accepted);
    EXPECT_EQ(after.groups[0].shares.accepted, before.shares.accepted);
    EXPECT_EQ(after.groups[0].pools[0].shares.accepted, before.groups[0].pools[1].shares.accepted);
    EXPECT_EQ(after.groups[0].pool_switches, 1U);

    rig.run_for(1min);
    rig.settings.devices.clear();
    rig.settings.pools[0].url.password = "secret";
    EXPECT_EQ(reload(), "gpu0, gpu1: a pool's login or settings changed; gpu2: enabled");
    EXPECT_GE(rig.status_of(2).shares.accepted, before.devices[2].shares.accepted);
    EXPECT_GE(rig.status_of(2).hashes, before.devices[2].hashes);
    EXPECT_EQ(rig.mining.snapshot().shares.accepted,
              rig.machine.pools[0].accepted + rig.machine.pools[1].accepted);
}

TEST(Status, NamesTwoGroupsOfOneAlgorithmApartAndMeasuresWhatEachEarns) {
    SimulatedRig rig(3, 2);
    rig.machine.pools[0].difficulty = 0.1;
    rig.settings.devices = {
        {.match = {.pci = rig.machine.cards[2].address}, .pools = {rig.settings.pools[1]}}};
    rig.start();
    rig.run_for(15min);
    const mining::RigStatus status = rig.mining.snapshot();
    ASSERT_EQ(status.groups.size(), 2U);
    EXPECT_EQ(status.groups[0].name, "ethash-1");
    EXPECT_EQ(status.groups[1].name, "ethash-2");
    const mining::EffectiveRate rate = status.groups[0].effective.value();
    EXPECT_NEAR(rate.hashrate, 120e6, 2 * rate.margin);
    EXPECT_LT(rate.margin, 20e6);
}

}  // namespace
}  // namespace adit::test
