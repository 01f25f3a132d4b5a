// Cards that are just too small for the DAG, which takes 1024 MiB in epoch 0 and 1032 MiB in epoch 1.
#include "e2e/checks.hpp"
#include "e2e/fixture_rig.hpp"

#include <boost/json/parse.hpp>

namespace adit::test {
namespace {

FixtureRig cards_with(const std::vector<std::string>& options) {
    FixtureRig rig{.native_cards = card_addresses(options.size())};
    for (std::size_t card = 0; card < options.size(); ++card) {
        rig.rules += options_for(card, options[card]);
    }
    return rig;
}

TEST(PartialDag, GivesOnlyValidSharesAcrossAnEpochChange) {
    ScriptedPool pool({.hashes_per_share = 16});
    const Process miner(cards_with({"memory_limit_mib: 1014"}).mine(pool.url()));
    ASSERT_TRUE(pool.wait_for_valid_shares(5));
    ASSERT_TRUE(pool.wait_for_share_of(pool.send_job({.block = epoch_blocks})));
    ASSERT_TRUE(pool.wait_for_more_valid_shares(5));
    expect_no_bad_share(pool);
    const std::string log = miner.err();
    EXPECT_HAS(log,
               "the DAG for epoch 0 takes 1024 MiB and the card has room for 1014 MiB. With 0.98% of it "
               "missing, the card keeps about 53% of its hashrate");
    EXPECT_HAS(log, "the DAG for epoch 1 takes 1032 MiB and the card has room for 1014 MiB. With 1.7% of it");
    EXPECT_EQ(count_occurrences(log, "of it missing"), 2U);
    EXPECT_LACKS(log, "wrong");
}

TEST(PartialDag, BecomesWholeOnceAnotherProcessHasFreedTheMemory) {
    const ScriptedPool pool({.hashes_per_share = 16});
    Command command = cards_with({"memory_mib: 1100, held_mib_file: held, rest_ms: 5"}).mine(pool.url());
    command.files["held"] = "86";
    const Process miner(command);
    ASSERT_TRUE(miner.wait_for_text("of it missing"));
    miner.folder().write("held", "0");
    ASSERT_TRUE(miner.wait_for_text("gpu0 now holds the whole DAG for epoch 0"));
    ASSERT_TRUE(pool.wait_for_more_valid_shares(3));
    EXPECT_TRUE(
        miner.wait_for_text("gpu0: the next DAG will be built when it is due, since its 1032 MiB do not "
                            "fit beside the 1024 MiB of this one; the card has room for 1100 MiB"));
    expect_no_bad_share(pool);
}

TEST(PartialDag, IsCheckedBeforeItMinesAndRefusedIfTooLittleFits) {
    const std::string small = "memory_limit_mib: 1004, fault: ";
    const Outcome outcome = run(cards_with({small + "wrong_last_item", small + "ignore_missing_pages",
                                            small + "wrong_from_the_start", "memory_limit_mib: 990"})
                                    .command({"bench", "--json", "--block", "0", "--seconds", "0.1"}));
    const boost::json::value devices = boost::json::parse(outcome.out).at("devices");
    const auto error_of = [&](std::size_t card) {
        return std::string(devices.at(card).at("error").as_string());
    };
    EXPECT_HAS(error_of(0), "DAG item 16449535 is wrong");
    EXPECT_HAS(error_of(1), "a known hash came out wrong");
    EXPECT_HAS(error_of(2), "a known hash came out wrong");
    EXPECT_HAS(error_of(3), "it needs 1023 MiB and has 990");
}

TEST(PartialDag, IsTunedByFinishedHashesAndItsRateIsVerified) {
    const Outcome outcome = run(cards_with({"memory_limit_mib: 1004, variants: plain wrong_host wrong host"})
                                    .command({"bench", "--json", "--block", "0", "--seconds", "0.3"}));
    EXPECT_HAS(outcome.err, "it does without wrong_host, which gives wrong results");
    EXPECT_HAS(outcome.err, "it does without wrong, which gives wrong results");
    EXPECT_HAS(outcome.out, R"("variant":"host")");

    const Outcome skipping =
        run(cards_with({"memory_limit_mib: 1014"}).command({"bench", "--block", "0", "--seconds", "1"}));
    EXPECT_EQ(skipping.exit_code, 0) << skipping.out;
    EXPECT_HAS(skipping.out, "0.98% of the DAG does not fit, and only finished hashes count");
}

TEST(Devices, SaysHowLongTheDagFitsEachCard) {
    using namespace std::chrono;
    const algorithms::Algorithm etchash("etchash");
    const algorithms::Blockchain& chain = etchash.row().chains.at(0);
    const auto epoch = epoch_of_block(etchash.epochs(), chain.block_on(floor<days>(system_clock::now())));
    const auto limit = [&](double fraction) {
        return "memory_limit_mib: " +
               std::to_string(
                   static_cast<int>(fraction * static_cast<double>(dataset_bytes(epoch.value()) >> 20)));
    };
    FixtureRig rig = cards_with({limit(1.1), limit(0.99), limit(0.9), "rest_ms: 1"});
    EXPECT_HAS(run(rig.command({"devices"})).out, "add --algo");
    EXPECT_HAS(run(rig.command({"devices", "--algo", "ethash"})).out, "OCTA DAG");

    rig.settings = "algorithm: etchash";
    const std::string text = run(rig.command({"devices"})).out;
    for (const char* verdict : {"fits whole until about 20", "fits partly until about 20", "does not fit",
                                "fits whole in every epoch"}) {
        EXPECT_HAS(text, verdict);
    }
    const boost::json::value listed = boost::json::parse(run(rig.command({"devices", "--json"})).out);
    std::vector<boost::json::value> dags;
    for (const boost::json::value& device : listed.at("devices").as_array()) {
        if (device.at("vendor") == "fixture") {
            dags.push_back(device.at("dags").at(0));
        }
    }
    EXPECT_EQ(dags.at(0).at("fits"), "whole");
    EXPECT_EQ(dags.at(1).at("fits"), "partly");
    EXPECT_EQ(dags.at(2).at("fits"), "not");
    EXPECT_LT(dags[0].at("whole_until").as_string(), dags[0].at("partly_until").as_string());
    EXPECT_LT(dags[1].at("partly_until").as_string(), dags[0].at("whole_until").as_string());
    EXPECT_TRUE(dags[1].at("whole_until").is_null() && dags.at(3).at("whole_until").is_null());
}

}  // namespace
}  // namespace adit::test
