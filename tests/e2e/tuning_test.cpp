#include "e2e/checks.hpp"
#include "e2e/fixture_rig.hpp"

#include <boost/json/parse.hpp>

#include <csignal>

namespace adit::test {
namespace {

Command with_variants(const std::string& variants, const ScratchFolder& cache,
                      std::vector<std::string> arguments) {
    Command command =
        FixtureRig{.native_cards = card_addresses(1), .rules = options_for(0, "variants: " + variants)}
            .command(std::move(arguments));
    command.environment["XDG_CACHE_HOME"] = cache.path();
    return command;
}

TEST(Tuning, PicksTheFastestRightVariantWhileItMinesAndRemembersIt) {
    const ScratchFolder cache;
    const ScriptedPool pool({.hashes_per_share = 16});
    {
        const Process miner(
            with_variants("slow wrong plain", cache, {"mine", "--algo", "ethash", "-P", pool.url()}));
        ASSERT_TRUE(miner.wait_for_text("tuned: "));
        const std::string log = miner.err();
        EXPECT_HAS(log, "tuned: plain");
        EXPECT_HAS(log, "it does without wrong, which gives wrong results");
        EXPECT_LT(log.find("share accepted"), log.find("tuned: "));
        expect_no_bad_share(pool);
    }
    const Outcome later =
        run(with_variants("slow wrong plain", cache, {"bench", "--json", "--seconds", "0.1"}));
    EXPECT_HAS(later.out, R"("variant":"plain")");
    EXPECT_LACKS(later.err, "tuned: ");

    const Outcome changed = run(with_variants("slow plain", cache, {"bench", "--json", "--seconds", "0.1"}));
    EXPECT_HAS(changed.out, R"("variant":"plain")");
    EXPECT_HAS(changed.err, "tuned: plain");
}

TEST(Tuning, TakesNoVariantFromAFileThatHoldsOnlyAName) {
    const ScratchFolder cache;
    const Command bench = with_variants("slow plain", cache, {"bench", "--seconds", "0.1"});
    EXPECT_HAS(run(bench).err, "tuned: plain");
    for (const auto& file : std::filesystem::directory_iterator(cache.path() / "adit/tuning")) {
        cache.write(file.path(), "slow\n");
    }
    EXPECT_HAS(run(bench).err, "tuned: plain");
}

TEST(Tuning, AVariantThatCrashesCostsOneRestart) {
    for (const char* variants : {"plain crashing", "plain crashing_later"}) {
        const ScratchFolder cache;
        const ScriptedPool pool({.hashes_per_share = 16});
        const Process miner(with_variants(variants, cache, {"mine", "--algo", "ethash", "-P", pool.url()}));
        ASSERT_TRUE(miner.wait_for_text("its worker crashed") && miner.wait_for_text("and checked", 2));
        ASSERT_TRUE(pool.wait_for_more_valid_shares(3));
        EXPECT_EQ(count_occurrences(miner.err(), "its worker crashed"), 1U);

        const Outcome later = run(with_variants(variants, cache, {"bench", "--json", "--seconds", "0.1"}));
        EXPECT_HAS(later.out, R"("variant":"plain")");
        EXPECT_LACKS(later.err, "crashed");
    }
}

TEST(Tuning, IsRepeatedAfterAStopInTheMiddle) {
    const ScratchFolder cache;
    const ScriptedPool pool({.hashes_per_share = 16});
    const Process miner(
        with_variants("plain nameless", cache, {"mine", "--algo", "ethash", "-P", pool.url()}));
    ASSERT_TRUE(pool.wait_for_valid_shares(1));
    miner.signal(SIGTERM);
    ASSERT_EQ(miner.wait_for_exit(), 0);
    const Outcome later = run(with_variants("plain nameless", cache, {"bench", "--seconds", "0.1"}));
    EXPECT_HAS(miner.err() + later.err, "tuned: ");
}

TEST(Tuning, AVariantWithAnEmptyNameCanWin) {
    const ScratchFolder cache;
    const Outcome outcome =
        run(with_variants("slow nameless", cache, {"bench", "--json", "--seconds", "0.1"}));
    EXPECT_HAS(outcome.err, "tuned: (unnamed)");
    EXPECT_HAS(outcome.out, "\"variant\":\"(unnamed)\"");
}

TEST(Bench, ReportsTheEnergyOfAHashFromTheCardsPower) {
    Command command =
        FixtureRig{.native_cards = card_addresses(1), .rules = options_for(0, "celsius_file: celsius")}
            .command({"bench", "--json", "--seconds", "2.5"});
    command.files["celsius"] = "50 60";
    const boost::json::value device = boost::json::parse(run(command).out).at("devices").at(0);
    EXPECT_DOUBLE_EQ(device.at("joules_per_hash").as_double() * device.at("hashrate").as_double(), 120);
}

}  // namespace
}  // namespace adit::test
