#include "e2e/checks.hpp"
#include "e2e/fixture_rig.hpp"

#include <gtest/gtest.h>

#include <csignal>

namespace adit::test {
namespace {

using namespace std::chrono_literals;

std::string fault_rule(const std::string& backend, const std::string& fault) {
    return "- {match: {backend: " + backend + "}, options: {fault: " + fault + "}}\n";
}

TEST(Mining, RunsOneWorkerACardAndStopsCleanlyOnEitherSignal) {
    const FixtureRig rig{.native_cards = "0000:01:00.0 0000:02:00.0",
                         .portable_cards = "0000:01:00.0",
                         .settings = "log: {status_interval: 100ms}"};
    for (const int signal : {SIGINT, SIGTERM}) {
        const ScriptedPool pool;
        const Process miner(rig.mine(pool.url()));
        ASSERT_TRUE(miner.wait_for_text("gpu0: share accepted") &&
                    miner.wait_for_text("gpu1: share accepted"));
        ASSERT_TRUE(miner.wait_for_text("H/s mining |"));
        const std::vector<pid_t> workers = miner.children();
        EXPECT_EQ(workers.size(), 2U);

        miner.signal(signal);
        EXPECT_EQ(miner.wait_for_exit(), 0);
        EXPECT_TRUE(std::ranges::all_of(workers, is_gone));
        EXPECT_HAS(miner.out(), "gpu1");
        EXPECT_HAS(miner.out(), "0 rejected");
        EXPECT_LACKS(miner.err(), "\033");
        expect_no_bad_share(pool);
    }
}

TEST(Mining, AHungWorkerNeitherBlocksTheStopNorOutlivesTheSupervisor) {
    for (const int signal : {SIGTERM, SIGKILL}) {
        const ScriptedPool pool;
        const Process miner(FixtureRig{.rules = fault_rule("native", "hang")}.mine(pool.url()));
        ASSERT_TRUE(miner.wait_for_text("and checked"));
        const pid_t worker = miner.children().at(0);
        miner.signal(signal);
        EXPECT_EQ(miner.wait_for_exit(), signal == SIGTERM ? 0 : 128 + SIGKILL);
        EXPECT_TRUE(eventually([&] { return is_gone(worker); }));
    }
}

TEST(Mining, ACardWhoseWorkerIsSlowToEndIsShownAsStopping) {
    const ScriptedPool pool;
    const Process miner(FixtureRig{.settings = "log: {status_interval: 100ms}"}.mine(pool.url()));
    ASSERT_TRUE(miner.wait_for_text("and checked"));
    kill(miner.children().at(0), SIGSTOP);
    miner.signal(SIGTERM);
    EXPECT_EQ(miner.wait_for_exit(), 0);
    EXPECT_HAS(miner.err(), "H/s stopping |");
}

TEST(Mining, GivesLongBatchesToACardThatAllowsThem) {
    const ScriptedPool pool({.hashes_per_share = 32});
    const Process miner(
        FixtureRig{.rules = fault_rule("native", "hit_only_in_long_batches, rest_ms: 2")}.mine(pool.url()));
    ASSERT_TRUE(pool.wait_for_valid_shares(10));
    expect_no_bad_share(pool);
}

TEST(Mining, RepeatsNoNonceAfterAResentJobAReconnectOrARestart) {
    ScriptedPool pool({.hashes_per_share = 16});
    const Process miner(FixtureRig{}.mine(pool.url()));
    ASSERT_TRUE(pool.wait_for_valid_shares(5));
    pool.resend_job();
    ASSERT_TRUE(pool.wait_for_more_valid_shares(5));
    pool.set_hashes_per_share(20);
    ASSERT_TRUE(pool.wait_for_share_of(pool.send_job({.same_header = true})));
    pool.drop();
    ASSERT_TRUE(pool.wait_for_logins(2) && pool.wait_for_more_valid_shares(5));

    kill(miner.children().at(0), SIGKILL);
    ASSERT_TRUE(miner.wait_for_text("its worker was stopped (Killed); restarting") &&
                miner.wait_for_text("and checked", 2));
    ASSERT_TRUE(pool.wait_for_more_valid_shares(5));
    expect_no_bad_share(pool);
}

TEST(Mining, WaitsForANewJobWhenTheExtranonceLeavesNoNonce) {
    ScriptedPool pool({.hashes_per_share = 16, .extranonce = "ffffffffffffff"});
    const Process miner(FixtureRig{}.mine(pool.url()));
    ASSERT_TRUE(miner.wait_for_text("every nonce"));
    ASSERT_TRUE(pool.wait_for_share_of(pool.send_job()));
    expect_no_bad_share(pool);
}

TEST(Mining, SurvivesEpochsThatFlapMidBuildWithSharesInFlight) {
    ScriptedPool pool({.hashes_per_share = 16});
    const FixtureRig rig{.native_cards = "0000:01:00.0 0000:02:00.0",
                         .rules = "- {match: {pci: '0000:02:00.0'}, options: {fault: slow_build}}\n"};
    const Process miner(rig.mine(pool.url()));
    ASSERT_TRUE(pool.wait_for_valid_shares(3));
    // First while the light caches are built, then, with both at hand, while a dataset is.
    for (const std::uint64_t epoch : {1, 0, 2, 1}) {
        pool.send_job({.block = epoch * epoch_blocks, .clean = false});
        std::this_thread::sleep_for(100ms);
    }
    ASSERT_TRUE(pool.wait_for_share_of(pool.send_job({.clean = false})));
    ASSERT_TRUE(pool.wait_for_share_of(pool.send_job({.block = 0, .clean = false})));
    for (const std::uint64_t epoch : {1, 0, 1}) {
        pool.send_job({.block = epoch * epoch_blocks, .clean = false});
        std::this_thread::sleep_for(100ms);
    }
    ASSERT_TRUE(pool.wait_for_share_of(pool.send_job()));
    const std::size_t from_slow_card = count_occurrences(miner.err(), "gpu1: share accepted");
    ASSERT_TRUE(miner.wait_for_text("gpu1: share accepted", from_slow_card + 2));
    expect_no_bad_share(pool);
    EXPECT_LACKS(miner.err(), "restarting");
    EXPECT_LACKS(miner.err(), "wrong result");
}

struct Fault {
    const char* name;
    const char* message;
};

class FaultyPlugin : public testing::TestWithParam<Fault> {};

TEST_P(FaultyPlugin, IsNamedAndTheCardsNextPluginTakesOver) {
    const ScriptedPool pool;
    const FixtureRig rig{.portable_cards = "0000:01:00.0", .rules = fault_rule("native", GetParam().name)};
    const Process miner(rig.mine(pool.url()));
    ASSERT_TRUE(pool.wait_for_valid_shares(1));
    EXPECT_HAS(miner.err(), std::string("gpu0 (Card at 0000:01:00.0) through native: ") + GetParam().message);
    EXPECT_HAS(miner.err(), "trying portable");
    expect_no_bad_share(pool);
}

INSTANTIATE_TEST_SUITE_P(Mining, FaultyPlugin,
                         testing::Values(Fault{"unsupported", R"(the driver is too old\x1b[2J)"},
                                         Fault{"wrong_last_item", "DAG item 16777185 is wrong"},
                                         Fault{"wrong_from_the_start", "a known hash came out wrong"}),
                         [](const auto& fault) { return fault.param.name; });

TEST(Mining, ExitsWithOneWhenEveryCardIsRefused) {
    const ScriptedPool pool;
    const Outcome outcome = run(FixtureRig{.rules = fault_rule("native", "unsupported")}.mine(pool.url()));
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_HAS(outcome.err, "the plugins refuse every device");
}

TEST(Mining, ACardThatIsTooSmallOrUnservedIsNamedWhileTheRestMine) {
    ScriptedPool pool({.block = epoch_blocks});
    const FixtureRig rig{
        .native_cards = "0000:01:00.0 0000:02:00.0 0000:03:00.0!",
        .rules = "- {match: {pci: '0000:01:00.0'}, options: {memory_mib: 1030, fault: no_partial}}\n"};
    const Process miner(rig.mine(pool.url()));
    ASSERT_TRUE(
        miner.wait_for_text("gpu0 (Card at 0000:01:00.0) cannot mine: the DAG for epoch 1 does not fit: it "
                            "needs 1031 MiB and has 1030"));
    EXPECT_HAS(miner.err(),
               "no plugin can serve gpu2 (Card at 0000:03:00.0): native: no kernel for imaginary_9");
    ASSERT_TRUE(miner.wait_for_text("gpu1: share accepted"));
    pool.send_job({.block = 0});
    EXPECT_TRUE(miner.wait_for_text("gpu0: share accepted"));
}

TEST(Mining, ARuleSendsItsCardsToAnotherChainAndPool) {
    const ScriptedPool main_pool;
    const ScriptedPool other_pool({.dialect = Dialect::eth_proxy,
                                   .algorithm = algorithms::Algorithm("etchash-mordor"),
                                   .block = 2'520'000});
    const FixtureRig rig{.native_cards = "0000:01:00.0 0000:02:00.0",
                         .rules = "- {match: {name: '*02:00*'}, algorithm: etchash-mordor, pools: [{url: '" +
                                  other_pool.url() + "'}]}\n"};
    const Process miner(rig.mine(main_pool.url()));
    ASSERT_TRUE(main_pool.wait_for_valid_shares(2) && other_pool.wait_for_valid_shares(2));
    EXPECT_TRUE(miner.wait_for_text("gpu1: share accepted at stratum1+tcp://"));
    EXPECT_LACKS(miner.err(), "gpu0: share accepted at stratum1+tcp://");
    expect_no_bad_share(main_pool);
    expect_no_bad_share(other_pool);
}

TEST(FullMining, AGpuMinesEtchashForAMinuteAcrossAnEpochChange) {
    if (!has_gpu()) {
        GTEST_SKIP() << "no GPU";
    }
    constexpr std::uint64_t block = 25'830'001;
    ScriptedPool pool(
        {.algorithm = algorithms::Algorithm("etchash"), .block = block, .hashes_per_share = 0x1p24});
    const Process miner({.arguments = {"mine", "-c", "rig.yaml"},
                         .files = {{"rig.yaml", "algorithm: etchash\npools:\n- url: " + pool.url() + "\n"}}});
    ASSERT_TRUE(pool.wait_for_valid_shares(1));
    for (std::uint64_t second = 0; second < 60; ++second) {
        pool.send_job({.block = second < 30 ? block : block + 30'000});
        std::this_thread::sleep_for(1s);
    }
    ASSERT_TRUE(pool.wait_for_share_of(pool.send_job()));
    miner.signal(SIGINT);
    EXPECT_EQ(miner.wait_for_exit(), 0);
    expect_no_bad_share(pool);
    EXPECT_HAS(miner.err(), "epoch 430 built");
    EXPECT_HAS(miner.err(), "DAG for epoch 431");
    EXPECT_LACKS(miner.err(), "wrong result");
    std::cout << miner.out();
}

}  // namespace
}  // namespace adit::test
