// Starts the real program with imaginary cards and scripted pools. The scripts beside this file then use its
// dashboard in Chromium, and leave screenshots in the build's tests/dashboard/screenshots.
#include "monitor/watched_rig.hpp"
#include "support/scripted_pool.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <iostream>
#include <string>

namespace adit::test {
namespace {

const std::filesystem::path scripts_folder = ADIT_SCRIPTS_DIR;

/// Gives each card a file for its temperatures, named after it, and a speed of its own.
Command rig_command(std::size_t cards, const std::string& settings, const std::string& rules = "") {
    FixtureRig rig{.native_cards = card_addresses(cards),
                   .settings = "algorithm: ethash\nthermal: {pause_at: 85, resume_at: 70}\n" + settings};
    for (std::size_t card = 0; card < cards; ++card) {
        rig.rules += options_for(
            card, "celsius_file: gpu" + std::to_string(card) + ", rest_ms: " + std::to_string(60 + 7 * card));
    }
    rig.rules += rules;
    Command command = rig.command({"mine"});
    for (std::size_t card = 0; card < cards; ++card) {
        command.files["gpu" + std::to_string(card)] =
            std::to_string(54 + card * 7 % 15) + " " + std::to_string(70 + card * 5 % 18);
    }
    return command;
}

std::string pool_list(const ScriptedPool& first, const ScriptedPool& second) {
    return "pools: [{url: '" + first.url() + "'}, {url: '" + second.url() + "'}]\n";
}

class FullDashboard : public testing::Test {
protected:
    void SetUp() override {
        const Command search{.arguments = {"-c", "command -v chromium && command -v node"},
                             .program = "/bin/sh"};
        if (run(search).exit_code != 0 || !std::filesystem::exists(scripts_folder / "node_modules")) {
            GTEST_SKIP() << "it needs chromium, node, and `npm ci` in tests/dashboard";
        }
    }

    static void expect_script_passes(const std::string& script, const WatchedRig& rig) {
        const Outcome outcome = run({.arguments = {"node", scripts_folder / script},
                                     .environment = {{"RIG_PORT", std::to_string(rig.port)},
                                                     {"RIG_PID", std::to_string(rig.miner.pid())},
                                                     {"RIG_FOLDER", rig.miner.folder().path()},
                                                     {"RIG_TOKEN", api_token},
                                                     {"SCREENSHOTS", ADIT_SCREENSHOTS_DIR}},
                                     .program = "/usr/bin/env"},
                                    10 * patience);
        std::cout << outcome.out << outcome.err;
        EXPECT_EQ(outcome.exit_code, 0);
    }

    const std::string api_setting = "api: {bind: 0, token: " + api_token + "}\n";
    ScriptedPool first;
    ScriptedPool second;
};

TEST_F(FullDashboard, AnOwnerWatchesAndControlsAHealthyRig) {
    const WatchedRig rig(rig_command(6, api_setting + pool_list(first, second)));
    expect_script_passes("healthy-rig.js", rig);
}

TEST_F(FullDashboard, AnOwnerFindsWhatIsWrongWithTwelveCardsInTwoGroups) {
    first.set_down(true);
    ScriptedPool rude;
    rude.reject_shares("<img src=y onerror=alert(1)>");
    const std::string rules = options_for(10, "fault: lose_device") + "- {match: {pci: '" + card_address(3) +
                              "'}, pools: [{url: '" +
                              rude.url("`wallet`.%3Cscript%3Ealert(2)%3C%2Fscript%3E:x") + "'}]}\n";
    const WatchedRig rig(rig_command(12, api_setting + pool_list(first, second), rules));
    expect_script_passes("failing-rig.js", rig);
}

}  // namespace
}  // namespace adit::test
