#include "e2e/checks.hpp"
#include "e2e/fixture_rig.hpp"

#include <sys/ptrace.h>
#include <sys/wait.h>

#include <csignal>

namespace adit::test {
namespace {

using namespace std::chrono_literals;

std::string fault_of(std::size_t card, const std::string& cause) {
    return "gpu" + std::to_string(card) + " (Card at " + card_address(card) + ") through native: " + cause;
}

struct Fault {
    const char* name;
    const char* cause;
};

class SickCard : public testing::TestWithParam<Fault> {};

TEST_P(SickCard, IsNamedAndRestartedWhileItsNeighbourMinesOn) {
    const ScriptedPool pool({.hashes_per_share = 16});
    const FixtureRig rig{
        .native_cards = card_addresses(2),
        .rules = options_for(0, "rest_ms: 10") + options_for(1, std::string("fault: ") + GetParam().name),
        .settings = "healing: {hang_timeout: 3s}"};
    const Process miner(rig.mine(pool.url()));
    ASSERT_TRUE(miner.wait_for_text(fault_of(1, GetParam().cause)));
    ASSERT_TRUE(miner.wait_for_text("gpu1: Card at", 2) && wait_for_new_shares(miner, "gpu0"));
    EXPECT_EQ(count_occurrences(miner.err(), "gpu0: Card at"), 1U);
    expect_no_bad_share(pool);
}

INSTANTIATE_TEST_SUITE_P(
    Healing, SickCard,
    testing::Values(Fault{"crash", "its worker crashed (Segmentation fault)"}, Fault{"hang", "it hung"},
                    Fault{"lose_device", "it fell off the bus"},
                    Fault{"leak_exception", "an exception escaped: thrown across the ABI"},
                    Fault{"corrupt_dataset", "DAG item 0 is wrong"},
                    Fault{"wrong_nonces", "a known hash came out wrong"},
                    Fault{"wrong_between_checks", "it keeps giving wrong results"},
                    Fault{"repeat_hits", "a known hash came out wrong"},
                    Fault{"claim_twice", "it finds results for only"}),
    [](const auto& fault) { return fault.param.name; });

const char* const alarm_settings =
    "healing: {hang_timeout: 3s, quarantine_time: 1s,\n"
    "  command: [sh, -c, 'echo alarm: $ADIT_EVENT $ADIT_DEVICE $ADIT_DEVICE_PCI $ADIT_REASON']}";

TEST(Healing, ACardThatKeepsFailingIsQuarantinedWithAnAlarmAndTriedAgain) {
    const ScriptedPool pool;
    const Process miner(FixtureRig{.native_cards = card_addresses(1),
                                   .rules = options_for(0, "fault: lose_device"),
                                   .settings = alarm_settings}
                            .mine(pool.url()));
    ASSERT_TRUE(miner.wait_for_text(fault_of(0, "it fell off the bus; quarantined for 1 s")));
    EXPECT_TRUE(miner.wait_for_text("alarm: quarantine gpu0 0000:10:00.0 it fell off the bus"));
    EXPECT_TRUE(miner.wait_for_text("gpu0: Card at", 4));
}

TEST(Healing, SharesResumeAfterAWorkerIsKilledOrStopped) {
    const ScriptedPool pool({.hashes_per_share = 16});
    const Process miner(FixtureRig{.settings = "healing: {hang_timeout: 3s}"}.mine(pool.url()));
    std::size_t builds = 1;
    for (const int signal : {SIGKILL, SIGSTOP}) {
        ASSERT_TRUE(pool.wait_for_more_valid_shares(3));
        kill(miner.children().at(0), signal);
        ASSERT_TRUE(miner.wait_for_text("and checked", ++builds));
    }
    ASSERT_TRUE(pool.wait_for_more_valid_shares(3));
    expect_no_bad_share(pool);
}

// A traced process cannot be reaped by its parent until the tracer lets go, just like one stuck in a driver.
TEST(Healing, AnUnkillableWorkerRaisesTheAlarmAndBlocksNothing) {
    const ScriptedPool pool({.hashes_per_share = 16});
    const Process miner(FixtureRig{
        .native_cards = card_addresses(2), .rules = "- options: {rest_ms: 5}\n", .settings = alarm_settings}
                            .mine(pool.url()));
    ASSERT_TRUE(wait_for_new_shares(miner, "gpu0") && wait_for_new_shares(miner, "gpu1"));
    const pid_t worker = miner.children().at(0);
    if (ptrace(PTRACE_SEIZE, worker, nullptr, nullptr) != 0) {
        GTEST_SKIP() << "this machine forbids ptrace";
    }
    kill(worker, SIGKILL);
    EXPECT_TRUE(miner.wait_for_text("alarm: unkillable gpu"));
    // Process numbers wrap around, so they do not say whose worker that was.
    const bool is_first = miner.err().find("alarm: unkillable gpu0") != std::string::npos;
    EXPECT_TRUE(wait_for_new_shares(miner, is_first ? "gpu1" : "gpu0"));
    EXPECT_EQ(count_occurrences(miner.err(), ": Card at"), 2U);
    miner.signal(SIGTERM);
    EXPECT_EQ(miner.wait_for_exit(), 0);
    waitpid(worker, nullptr, __WALL);
}

TEST(Thermal, EitherTemperaturePausesACardUntilItHasCooled) {
    ScriptedPool pool({.hashes_per_share = 16});
    const Process miner(
        FixtureRig{.rules = "- options: {celsius_file: celsius, rest_ms: 5}\n"}.mine(pool.url()));
    ASSERT_TRUE(pool.wait_for_valid_shares(1));
    miner.folder().write("celsius", "85 50");
    ASSERT_TRUE(miner.wait_for_text("gpu0 pauses: its core is at 85 C, and must cool to 70 C"));
    const std::string job = pool.send_job();
    miner.folder().write("celsius", "71 50");
    EXPECT_FALSE(pool.wait_for_share_of(job, 2500ms));
    miner.folder().write("celsius", "70 104");
    ASSERT_TRUE(pool.wait_for_share_of(job));
    miner.folder().write("celsius", "70 105");
    EXPECT_TRUE(miner.wait_for_text("gpu0 pauses: its memory is at 105 C"));
}

TEST(StaggeredBuilds, RunOneAfterAnother) {
    const ScriptedPool pool;
    const FixtureRig rig{.native_cards = card_addresses(3),
                         .rules = "- options: {fault: slow_build, rest_ms: 20}\n",
                         .settings = "stagger_builds: true\nlog: {status_interval: 50ms}"};
    const Process miner(rig.mine(pool.url()));
    ASSERT_TRUE(miner.wait_for_text("and checked", 3));
    const std::string log = miner.err();
    std::size_t most_at_once = 0;
    for (std::size_t at = 0; at != std::string::npos;) {
        const std::size_t next = log.find(" ethash ", at + 1);
        most_at_once =
            std::max(most_at_once, count_occurrences(log.substr(at, next - at), "building its DAG"));
        at = next;
    }
    EXPECT_EQ(most_at_once, 1U);
}

TEST(Reload, TouchesOnlyWhatChangedAndIgnoresABrokenFile) {
    const ScriptedPool first({.hashes_per_share = 16});
    const ScriptedPool second({.hashes_per_share = 16});
    FixtureRig rig{.native_cards = card_addresses(3),
                   .rules = "- options: {rest_ms: 5}\n",
                   .settings = "algorithm: ethash\npools: [{url: '" + first.url() + "'}]"};
    const Process miner(rig.command({"mine"}));
    const auto reload = [&](const std::string& file, const std::string& answer) {
        const std::size_t before = count_occurrences(miner.err(), answer);
        miner.folder().write("rig.yaml", file);
        miner.signal(SIGHUP);
        return miner.wait_for_text(answer, before + 1);
    };
    ASSERT_TRUE(miner.wait_for_text("and checked", 3));

    ASSERT_TRUE(reload("pools: [", "not reloaded"));
    ASSERT_TRUE(reload(rig.rig_file() + "- options: {rest: 1}\n", "the nearest is \"rest_ms\""));

    rig.rules +=
        options_for(1, "rest_ms: 6") + "- {match: {pci: '" + card_address(2) + "'}, enabled: false}\n";
    ASSERT_TRUE(reload(rig.rig_file(), "reloaded: 2 devices mine"));
    ASSERT_TRUE(miner.wait_for_text("gpu1: DAG", 2) &&
                eventually([&] { return miner.children().size() == 2; }));
    EXPECT_EQ(first.record().connections, 1U);

    rig.settings = "algorithm: ethash\nplugin_dirs: [.]\npools: [{url: '" + second.url() + "'}]";
    ASSERT_TRUE(reload(rig.rig_file(), "reloaded: 2 devices mine"));
    ASSERT_TRUE(second.wait_for_valid_shares(3));
    EXPECT_TRUE(first.wait_until([](const PoolRecord& record) { return record.open_connections == 0; }));
    EXPECT_EQ(count_occurrences(miner.err(), "gpu0: Card at"), 1U);
    EXPECT_EQ(count_occurrences(miner.err(), "gpu0: DAG"), 1U);
    expect_no_bad_share(first);
    expect_no_bad_share(second);
}

TEST(NeverIdle, TheNextEpochIsReadyWhereThereIsRoomAndAlternatingRebuildsNothing) {
    ScriptedPool pool({.hashes_per_share = 16});
    // Room to build ahead; room for two, but with too little to spare; room for one.
    const FixtureRig rig{.native_cards = card_addresses(3),
                         .rules = "- options: {rest_ms: 5}\n" + options_for(1, "memory_mib: 2100") +
                                  options_for(2, "memory_mib: 1500")};
    const Process miner(rig.mine(pool.url()));
    ASSERT_TRUE(miner.wait_for_text("gpu0: the next epoch's DAG is ready"));
    std::size_t datasets = 3;
    for (const std::uint64_t epoch : {1, 0, 1}) {
        ASSERT_TRUE(miner.wait_for_text(": DAG for epoch", datasets));
        ASSERT_TRUE(pool.wait_for_share_of(pool.send_job({.block = epoch * epoch_blocks})));
        datasets += 3;
    }
    ASSERT_TRUE(miner.wait_for_text(": DAG for epoch", datasets));
    const auto builds = [&](const std::string& label) {
        return count_occurrences(miner.err(), label + ": DAG for epoch 0 built") +
               count_occurrences(miner.err(), label + ": DAG for epoch 1 built");
    };
    EXPECT_EQ(std::tuple(builds("gpu0"), builds("gpu1"), builds("gpu2")), std::tuple(1, 2, 4));
    EXPECT_EQ(count_occurrences(miner.err(), "preparing the light cache"), 1U);
    expect_no_bad_share(pool);
}

TEST(NeverIdle, ARestartReadsTheLightCacheFromDiskUnlessItIsDamaged) {
    const ScriptedPool pool({.hashes_per_share = 16});
    const ScratchFolder cache;
    Command command = FixtureRig{.rules = "- options: {rest_ms: 5}\n"}.mine(pool.url());
    command.environment["XDG_CACHE_HOME"] = cache.path();
    std::filesystem::path file;
    const auto mine_until_kept = [&] {
        const Process miner(command);
        EXPECT_TRUE(wait_for_new_shares(miner, "gpu0") && eventually([&] {
                        std::error_code not_yet;
                        for (const auto& entry :
                             std::filesystem::directory_iterator(cache.path() / "adit/light", not_yet)) {
                            const bool is_epoch_0 =
                                !entry.path().filename().string().starts_with("partial") &&
                                entry.file_size(not_yet) / 1024 == 16'776'896 / 1024;
                            file = is_epoch_0 ? entry.path() : file;
                        }
                        return !file.empty();
                    }));
        return miner.err();
    };
    mine_until_kept();
    EXPECT_LACKS(mine_until_kept(), "damaged");
    std::string bytes = read_file(file);
    bytes.at(1'000'000) ^= 1;
    cache.write(file, bytes);
    EXPECT_HAS(mine_until_kept(), "is damaged, so that light cache is built again");
    expect_no_bad_share(pool);
}

}  // namespace
}  // namespace adit::test
