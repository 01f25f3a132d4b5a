// Autolykos2 at today's size on imaginary cards, which have room for two tables, for one, or for most of one.
#include "e2e/checks.hpp"
#include "e2e/fixture_rig.hpp"

namespace adit::test {
namespace {

constexpr std::uint64_t block = 1'955'000;

PoolOptions ergo_pool() {
    return {.dialect = Dialect::ergo,
            .algorithm = algorithms::Algorithm("autolykos2"),
            .block = block,
            .hashes_per_share = 16};
}

Command with_autolykos(const std::string& options, std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--algo", "autolykos2"});
    Command command =
        FixtureRig{.native_cards = card_addresses(1), .rules = options_for(0, options)}.command(arguments);
    command.environment["fixture_algorithm"] = "autolykos2";
    return command;
}

struct Room {
    const char* name;
    const char* options;
    const char* notice;
};

class EachBlocksTable : public testing::TestWithParam<Room> {};

INSTANTIATE_TEST_SUITE_P(, EachBlocksTable,
                         testing::Values(Room{"two_fit", "memory_mib: 16000", nullptr},
                                         Room{"one_fits", "memory_mib: 8000",
                                              "each block's table will be built when it is due"},
                                         Room{"most_fits", "memory_mib: 7600", "of it missing"}),
                         [](const auto& room) { return room.param.name; });

TEST_P(EachBlocksTable, IsMinedInTheMemoryOfTheLast) {
    ScriptedPool pool(ergo_pool());
    const Process miner(with_autolykos(GetParam().options, {"mine", "-v", "-P", pool.url()}));
    ASSERT_TRUE(pool.wait_for_valid_shares(2)) << miner.err();
    ASSERT_TRUE(miner.wait_for_text(GetParam().notice != nullptr ? GetParam().notice : "DAG is ready"));
    // The next block, the same again, one that is skipped to, and one that goes back.
    for (const std::uint64_t later : {1, 1, 3, 2}) {
        ASSERT_TRUE(pool.wait_for_share_of(pool.send_job({.block = block + later}))) << miner.err();
    }
    pool.send_job({.block = block + 4});
    ASSERT_TRUE(pool.wait_for_share_of(pool.send_job({.block = block + 5}))) << miner.err();

    const std::string log = miner.err();
    expect_no_bad_share(pool);
    // The first block takes two requests. One build may be cut short, and then gives its memory back.
    EXPECT_LE(count_occurrences(log, "it asks for memory"), 3U) << log;
    EXPECT_TRUE(GetParam().notice == nullptr || count_occurrences(log, GetParam().notice) == 1) << log;
    EXPECT_LACKS(log, "wrong result");
    EXPECT_LACKS(log, "restarting");
}

TEST(Tables, NeedNoDonorAndAreLoggedOnlyOnce) {
    ScriptedPool pool(ergo_pool());
    const Process miner(with_autolykos("memory_mib: 8000, fault: ignore_donor", {"mine", "-P", pool.url()}));
    ASSERT_TRUE(pool.wait_for_valid_shares(2)) << miner.err();
    for (const std::uint64_t later : {1, 2}) {
        ASSERT_TRUE(pool.wait_for_share_of(pool.send_job({.block = block + later}))) << miner.err();
    }
    EXPECT_EQ(count_occurrences(miner.err(), "DAG for block"), 1U) << miner.err();
    EXPECT_LACKS(miner.err(), "cannot mine");
}

TEST(Tables, ThatAreHalfBuiltWhenTheirBlockComesAreFinished) {
    ScriptedPool pool(ergo_pool());
    // Each step of the build ahead waits for a slow batch, so it would take seconds.
    const Process miner(with_autolykos("memory_mib: 16000, fault: slow_build, rest_ms: 20",
                                       {"mine", "-v", "-P", pool.url()}));
    ASSERT_TRUE(miner.wait_for_text("it begins height 1955001")) << miner.err();
    ASSERT_TRUE(pool.wait_for_share_of(pool.send_job({.block = block + 1}))) << miner.err();
    EXPECT_HAS(miner.err(), "DAG for block 1955001 built");
    EXPECT_EQ(count_occurrences(miner.err(), "it begins height 1955001"), 1U);
    expect_no_bad_share(pool);
}

TEST(Tables, GiveNoShareAndARestartIfACardRepeatsOneLuckySum) {
    ScriptedPool pool(ergo_pool());
    const Process miner(with_autolykos("fault: repeat_lucky_mix", {"mine", "-P", pool.url()}));
    EXPECT_TRUE(miner.wait_for_text("it keeps giving wrong results")) << miner.err();
    expect_no_bad_share(pool);
}

TEST(FullAudit, FailsAnInflatedRateOfAutolykos) {
    for (const char* fault : {"repeat_lucky_mix", "claim_twice"}) {
        // The audit needs a few thousand hashes, which on a busy machine takes longer.
        Outcome outcome;
        for (int seconds = 1; seconds <= 27 && outcome.out.find("DISAGREES") == std::string::npos;
             seconds *= 3) {
            outcome = run(with_autolykos(std::string("fault: ") + fault,
                                         {"bench", "--seconds", std::to_string(seconds)}));
        }
        EXPECT_HAS(outcome.out, "DISAGREES") << fault << outcome.err;
        EXPECT_EQ(outcome.exit_code, 1);
    }
}

TEST(FullAudit, FailsAnInflatedRateOfFishHash) {
    Command command =
        FixtureRig{.native_cards = card_addresses(1), .rules = options_for(0, "fault: claim_twice")}.command(
            {"bench", "--algo", "fishhash", "--seconds", "20"});
    command.environment["fixture_algorithm"] = "fishhash";
    const Outcome outcome = run(command);
    EXPECT_HAS(outcome.out, "0 wrong): DISAGREES") << outcome.err;
}

}  // namespace
}  // namespace adit::test
