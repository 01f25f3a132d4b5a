#include "e2e/checks.hpp"
#include "e2e/fixture_rig.hpp"

#include <boost/json/parse.hpp>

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

TEST(Tuning, AVariantThatCrashesCostsOneRestart) {
    const ScratchFolder cache;
    const ScriptedPool pool({.hashes_per_share = 16});
    const Process miner(
        with_variants("plain crashing", cache, {"mine", "--algo", "ethash", "-P", pool.url()}));
    ASSERT_TRUE(pool.wait_for_valid_shares(3));
    EXPECT_EQ(count_occurrences(miner.err(), "its worker crashed"), 1U);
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
