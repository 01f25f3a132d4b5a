// The real program through troubles that pass. tests/simulation has their timing, and many more of them.
#include "e2e/checks.hpp"
#include "monitor/watched_rig.hpp"

#include <csignal>

namespace adit::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

const std::string with_token = "api: {token: " + api_token + "}";

Command watched(const FixtureRig& rig, const std::string& url) {
    Command command = rig.mine(url);
    command.arguments.insert(command.arguments.end(), {"--api-bind", "0"});
    return command;
}

TEST(Recovery, APoolThatRefusesEveryShareIsLeftAndReturnedToOnceItTakesThem) {
    ScriptedPool first({.hashes_per_share = 16});
    const ScriptedPool backup({.hashes_per_share = 16});
    first.reject_shares("Low difficulty share");
    const FixtureRig rig{.rules = "- options: {rest_ms: 5}\n",
                         .settings = "algorithm: ethash\npools:\n- {url: '" + first.url() +
                                     "', return_interval: 200ms, timeouts: {response: 3s}}\n- {url: '" +
                                     backup.url() + "'}"};
    const Process miner(rig.command({"mine"}));
    ASSERT_TRUE(backup.wait_for_valid_shares(3));
    first.reject_shares("");
    EXPECT_TRUE(miner.wait_for_text("it works again, so returning to it"));
    expect_no_bad_share(first);
}

TEST(Recovery, PreferFailsForADeadPoolAndMovesToItLater) {
    const ScriptedPool first;
    ScriptedPool second;
    second.set_down(true);
    const WatchedRig rig({first.url(), second.url()}, with_token);
    ASSERT_TRUE(first.wait_for_valid_shares(1));
    const Answer refusal = rig.post("groups/0/pools/1/prefer");
    EXPECT_EQ(refusal.status, 502);
    EXPECT_HAS(refusal.body, "Connection refused");
    EXPECT_TRUE(first.wait_for_more_valid_shares());
    second.set_down(false);
    EXPECT_EQ(rig.post("groups/0/pools/1/prefer").status, 200);
    EXPECT_TRUE(second.wait_for_valid_shares(1));
}

TEST(Recovery, ACardMinesOnceAnotherProcessHasFreedItsMemory) {
    const ScriptedPool pool({.hashes_per_share = 16});
    Command command = watched({.rules = "- options: {memory_mib: 4000, held_mib_file: held}\n"}, pool.url());
    command.files["held"] = "3500";
    const WatchedRig rig(command);
    ASSERT_TRUE(rig.health_says("failing\ngpu0: out of memory"));
    rig.miner.folder().write("held", "0");
    EXPECT_TRUE(pool.wait_for_valid_shares(1) && rig.health_says("ok"));
    EXPECT_EQ(count_occurrences(rig.miner.err(), "gpu0: Card at"), 1U);
}

TEST(Recovery, CardsComeAndGoUnderSteadyLabels) {
    const ScriptedPool pool({.hashes_per_share = 16});
    Command command = watched({.native_cards = "@cards",
                               .rules = "- options: {rest_ms: 5}\n" + options_for(0, "rest_ms: 6"),
                               .settings = with_token},
                              pool.url());
    command.files["cards"] = card_address(2);
    const WatchedRig rig(command);
    ASSERT_TRUE(wait_for_new_shares(rig.miner, "gpu0") && rig.health_says("degraded\ngpu1: missing\n"));
    const pid_t first_worker = rig.miner.children().at(0);

    rig.miner.folder().write("cards", card_addresses(3));
    ASSERT_TRUE(wait_for_new_shares(rig.miner, "gpu1") && wait_for_new_shares(rig.miner, "gpu2"));
    EXPECT_HAS(rig.miner.err(), "gpu1: Card at " + card_address(0));
    EXPECT_HAS(rig.miner.err(), "gpu2: Card at " + card_address(1));
    EXPECT_EQ(count_occurrences(rig.miner.err(), "gpu0: Card at"), 1U);

    rig.miner.folder().write("cards", card_addresses(2));
    kill(first_worker, SIGKILL);
    ASSERT_TRUE(rig.health_says("degraded\ngpu0: missing\n"));
    rig.miner.folder().write("cards", card_addresses(3));
    ASSERT_TRUE(wait_for_new_shares(rig.miner, "gpu0"));

    EXPECT_EQ(rig.post("devices/0000%3A11%3A00.0/pause").status, 200);
    EXPECT_TRUE(rig.health_says("degraded\ngpu2: paused\n"));
    EXPECT_EQ(rig.post("devices/11:00.0/resume").status, 200);
    EXPECT_TRUE(rig.health_says("ok"));
    expect_no_bad_share(pool);
}

TEST(Recovery, NoMannerOfUpgradeStrandsARunningRig) {
    const ScriptedPool pool({.hashes_per_share = 16});
    const ScratchFolder scratch;
    const fs::path folder = scratch.path() / "adit";
    const fs::path plugin = folder / "lib/adit/plugins/adit-native.so";
    const auto unpack = [&] {
        fs::create_directories(folder / "bin");
        fs::create_directories(plugin.parent_path());
        fs::copy_file(adit_binary(), folder / "bin/adit");
        fs::copy_file(fixture_folder("working") + "/adit-native.so", plugin);
    };
    unpack();
    Command command =
        FixtureRig{.rules = "- options: {rest_ms: 5}\n", .settings = with_token}.mine(pool.url());
    command.program = folder / "bin/adit";
    command.arguments = {"mine", "--algo", "ethash", "-P", pool.url(), "-c", "rig.yaml", "--api-bind", "0"};
    const WatchedRig rig(command);

    const std::vector<std::function<void()>> upgrades{[&] { fs::remove_all(folder); }, unpack,
                                                      [&] {
                                                          fs::rename(folder, scratch.path() / "old");
                                                          unpack();
                                                          fs::remove_all(scratch.path() / "old");
                                                      }};
    ASSERT_TRUE(wait_for_new_shares(rig.miner, "gpu0"));
    for (const auto& upgrade : upgrades) {
        const std::size_t builds = count_occurrences(rig.miner.err(), "and checked");
        upgrade();
        for (const pid_t child : rig.miner.children()) {
            kill(child, SIGKILL);
        }
        // The third kill quarantines the card, which this ends.
        ASSERT_TRUE(eventually([&] {
            return rig.post("devices/gpu0/resume").status == 200 &&
                   count_occurrences(rig.miner.err(), "and checked") > builds;
        }));
        ASSERT_TRUE(wait_for_new_shares(rig.miner, "gpu0"));
    }
    EXPECT_LACKS(rig.miner.err(), "cannot be loaded");
}

TEST(Recovery, FourCardsShareANarrowExtranonceThroughAReconnect) {
    ScriptedPool pool({.hashes_per_share = 16, .extranonce = "0123456789ab"});
    const Process miner(
        FixtureRig{.native_cards = card_addresses(4), .rules = "- options: {rest_ms: 5}\n"}.mine(pool.url()));
    for (std::size_t logins = 1; logins <= 2; ++logins) {
        ASSERT_TRUE(pool.wait_for_logins(logins));
        for (const char* card : {"gpu0", "gpu1", "gpu2", "gpu3"}) {
            ASSERT_TRUE(wait_for_new_shares(miner, card));
        }
        pool.drop();
    }
    EXPECT_LACKS(miner.err(), "every nonce");
    expect_no_bad_share(pool);
}

TEST(Recovery, HealthNamesAFileSizeLimitThatLetsNoCardStart) {
    const ScriptedPool pool;
    Command command = watched({}, pool.url());
    command.arguments.insert(command.arguments.begin(),
                             {"-c", R"(ulimit -f 10000 && exec "$0" "$@")", command.program});
    command.program = "/bin/sh";
    const WatchedRig rig(command);
    EXPECT_TRUE(rig.health_says("degraded\n") && rig.health_says("`ulimit -f`"));
}

TEST(Recovery, HealthNamesAnEnabledCardThatNoPluginCanServe) {
    const ScriptedPool pool;
    const WatchedRig rig(watched({.native_cards = "0000:01:00.0 0000:02:00.0!"}, pool.url()));
    EXPECT_TRUE(rig.health_says("degraded\ngpu1: no plugin can serve it\n"));
}

TEST(FullRecovery, ADriverThatTakesOverHalfAMinuteToStartStillGetsItsCards) {
    const ScriptedPool pool;
    const Process miner(FixtureRig{.native_cards = "slowly " + card_address(0)}.mine(pool.url()));
    ASSERT_TRUE(pool.wait_for_valid_shares(1));
    // A later search for cards is under way by then, and must not hold up the stop.
    ASSERT_TRUE(eventually([&] { return miner.children().size() > 1; }));
    miner.signal(SIGTERM);
    EXPECT_EQ(miner.wait_for_exit(5s), 0);
}

}  // namespace
}  // namespace adit::test
