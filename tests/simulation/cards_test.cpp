// Troubles of cards that pass, under default settings.
#include "simulation/simulated_rig.hpp"

#include <gtest/gtest.h>

namespace adit::test {
namespace {

using namespace std::chrono_literals;
using mining::CardState;

class TroubledCard : public testing::Test {
protected:
    void start() {
        rig.start();
        ASSERT_TRUE(rig.card_mines(0, 30s));
    }

    [[nodiscard]] bool shows(CardState state, Duration within) {
        return rig.run_until([&] { return rig.status_of(1).state == state; }, within);
    }

    [[nodiscard]] bool mines_through(const std::string& backend, Duration within) {
        return rig.run_until([&] { return card.hashing_for() && card.backend() == backend; }, within);
    }

    void expect_others_undisturbed() {
        EXPECT_EQ(rig.machine.cards[0].starts, 1U);
        EXPECT_EQ(rig.machine.cards[0].builds, 1U);
    }

    SimulatedRig rig{3, 1};
    SimulatedCard& card = rig.machine.cards[1];
};

TEST_F(TroubledCard, MinesSoonAfterItsMemoryIsFreed) {
    start();
    // With the first it cannot build, and with the second it cannot even be opened.
    for (const std::uint64_t held : {6ULL << 30, 8ULL << 30}) {
        for (const Duration time : {Duration(8s), Duration(1h)}) {
            card.held_bytes = held;
            card.lose_device();
            ASSERT_TRUE(shows(CardState::out_of_memory, 8s));
            EXPECT_FALSE(
                rig.run_until([&] { return rig.health() != "200 degraded\ngpu1: out of memory\n"; }, time))
                << rig.health();
            card.held_bytes = 0;
            EXPECT_TRUE(mines_through("cuda", 21s));
            rig.run_for(11min);
            EXPECT_EQ(rig.health(), "200 ok\n");
        }
    }
    EXPECT_TRUE(rig.machine.healing_commands.empty());
    expect_others_undisturbed();
}

TEST_F(TroubledCard, ThatIsAwayForTwoSecondsMinesAgainAtOnceWithNoAlarm) {
    start();
    const std::vector<std::function<void(bool)>> absences{
        [&](bool away) { card.is_present = !away; },
        [&](bool away) {
            rig.machine.failing_drivers =
                away ? std::set<std::string>{"cuda", "opencl"} : std::set<std::string>{};
        },
        [&](bool away) {
            rig.machine.missing_plugin_files =
                away ? std::set<std::string>{"cuda", "opencl"} : std::set<std::string>{};
        }};
    for (const auto& set_away : absences) {
        set_away(true);
        card.lose_device();
        rig.run_for(2s);
        set_away(false);
        EXPECT_TRUE(mines_through("cuda", 10s));
        rig.run_for(11min);
    }
    EXPECT_TRUE(rig.machine.healing_commands.empty());
    expect_others_undisturbed();
}

TEST_F(TroubledCard, ThatHasGoneIsShownAsMissingAndFoundAgainUnderItsLabel) {
    start();
    card.is_present = false;
    card.lose_device();
    ASSERT_TRUE(shows(CardState::missing, 15s));
    rig.run_for(2h);
    EXPECT_EQ(rig.health(), "200 degraded\ngpu1: missing\n");
    EXPECT_EQ(rig.status_of(2).label, "gpu2");
    EXPECT_EQ(rig.machine.healing_commands, std::vector<std::string>{"quarantine gpu1"});

    card.is_present = true;
    EXPECT_TRUE(mines_through("cuda", 20s));
    EXPECT_EQ(rig.status_of(1).label, "gpu1");
    expect_others_undisturbed();
}

TEST_F(TroubledCard, MinesAgainAfterALongOutageOfItsDrivers) {
    start();
    rig.machine.failing_drivers = {"cuda", "opencl"};
    std::ranges::for_each(rig.machine.cards, &SimulatedCard::lose_device);
    rig.run_for(3h);
    EXPECT_TRUE(rig.health().starts_with("503 failing\n")) << rig.health();
    rig.machine.failing_drivers.clear();
    EXPECT_TRUE(rig.all_cards_mine_for(0, 90s));
}

TEST_F(TroubledCard, ThatComesUpLateGetsTheNextLabel) {
    card.is_present = false;
    start();
    rig.run_for(5h);
    EXPECT_LT(rig.machine.surveys, 15U) << "each takes a weak processor seconds";
    EXPECT_EQ(rig.health(), "200 ok\n");
    card.is_present = true;
    EXPECT_TRUE(mines_through("cuda", 20s));
    EXPECT_EQ(std::pair(rig.status_of(1).label, rig.status_of(2).label),
              (std::pair<std::string, std::string>("gpu2", "gpu1")));
    expect_others_undisturbed();
}

TEST_F(TroubledCard, ThatARuleNamesIsMissingUntilItComesUp) {
    card.is_present = false;
    rig.settings.devices = {{.match = {.pci = card.address}},
                            {.origin = "rig.yaml:9", .match = {.pci = "0000:77:00.0"}, .enabled = false},
                            {.match = {.pci = "0000:8?:00.0"}}};
    start();
    rig.run_for(1min);
    EXPECT_EQ(rig.health(), "200 degraded\ngpu2: missing\n");
    card.is_present = true;
    EXPECT_TRUE(mines_through("cuda", 20s));
    EXPECT_EQ(rig.status_of(1).label, "gpu2");
    EXPECT_TRUE(rig.run_until([&] { return rig.health() == "200 ok\n"; }, 5s));
}

TEST_F(TroubledCard, ReturnsToItsBestPluginAfterAFailedSurvey) {
    rig.machine.failing_drivers = {"cuda"};
    start();
    ASSERT_TRUE(mines_through("opencl", 1s));
    rig.machine.failing_drivers.clear();
    EXPECT_TRUE(mines_through("cuda", 30s));
}

TEST_F(TroubledCard, IsLookedForOnReload) {
    rig.machine.failing_drivers = {"cuda"};
    start();
    rig.run_for(5h);
    rig.machine.failing_drivers.clear();
    rig.reload();
    EXPECT_TRUE(mines_through("cuda", 10s));
}

TEST_F(TroubledCard, ReturnsToItsBestPluginOnceThatWorksAndNoSooner) {
    start();
    rig.machine.failing_drivers = {"cuda"};
    card.lose_device();
    ASSERT_TRUE(mines_through("opencl", 15s));
    EXPECT_EQ(rig.run_and_measure(1h, 0, 1), 1);
    rig.machine.failing_drivers.clear();
    EXPECT_TRUE(mines_through("cuda", 90s));
    expect_others_undisturbed();
}

TEST_F(TroubledCard, TriesAPluginThatKeepsFailingItLessAndLess) {
    start();
    rig.machine.missing_plugin_files = {"cuda"};
    card.lose_device();
    ASSERT_TRUE(mines_through("opencl", 15s));
    EXPECT_GT(rig.run_and_measure(2h, 0, 1), 0.99);
}

TEST_F(TroubledCard, IsQuarantinedForLongerEachTimeUnlessItsOwnerEndsThat) {
    card.crashes_in_batches = true;
    start();
    std::vector<std::int64_t> waits;
    while (waits.size() < 7) {
        ASSERT_TRUE(shows(CardState::quarantined, 2min));
        const Time began = rig.machine.clock().now();
        ASSERT_TRUE(rig.run_until([&] { return card.worker != nullptr; }, 11min));
        waits.push_back(std::chrono::round<std::chrono::seconds>(rig.machine.clock().now() - began).count());
    }
    EXPECT_EQ(waits, (std::vector<std::int64_t>{30, 60, 120, 240, 480, 600, 600}));
    EXPECT_LE(rig.machine.healing_commands.size(), 4U) << "once in each quarantine_time";

    const std::vector<std::function<void()>> remedies{[&] { rig.mining.set_paused("gpu1", false); },
                                                      [&] { rig.mining.set_paused("02:00.0", false); },
                                                      [&] { rig.reload(); }};
    for (const auto& remedy : remedies) {
        card.crashes_in_batches = true;
        ASSERT_TRUE(shows(CardState::quarantined, 2min));
        card.crashes_in_batches = false;
        remedy();
        EXPECT_TRUE(mines_through("cuda", 6s));
    }
    expect_others_undisturbed();
}

TEST_F(TroubledCard, IsNeitherPausedNorResumedByAnImpossibleTemperature) {
    start();
    for (const float celsius : {255.F, 511.F, 65'535.F, -273.F, 0.F}) {
        card.celsius = celsius;
        EXPECT_EQ(rig.run_and_measure(1min, 0, 1), 1);
        EXPECT_EQ(rig.status_of(1).sensors.core_celsius, std::nullopt);

        card.celsius = 95;
        ASSERT_TRUE(shows(CardState::too_hot, 3s));
        card.celsius = celsius;
        EXPECT_EQ(rig.run_and_measure(50s, 0, 1), 0);
        card.celsius = 60;
        ASSERT_TRUE(rig.card_mines(1, 3s));
    }
}

TEST_F(TroubledCard, IsNotPausedForEverByASensorThatHangs) {
    card.celsius = 95;
    start();
    ASSERT_TRUE(shows(CardState::too_hot, 3s));
    card.celsius.reset();
    EXPECT_TRUE(rig.card_mines(1, 80s));
}

TEST_F(TroubledCard, ThatHangsInAStaggeredBuildHoldsUpNoOther) {
    rig.settings.stagger_builds = true;
    card.hangs_in_builds = true;
    rig.start();
    EXPECT_FALSE(rig.run_until(
        [&] { return std::ranges::count_if(rig.machine.cards, &SimulatedCard::is_building) > 1; }, 32s));
    EXPECT_TRUE(rig.card_mines(0, 0s) && rig.card_mines(2, 0s));
    EXPECT_NE(rig.health().find("gpu1: not hashing"), std::string::npos) << rig.health();
}

TEST_F(TroubledCard, MakesHealthDegradedWhileItIsPaused) {
    EXPECT_EQ((start(), rig.health()), "200 ok\n");
    rig.mining.set_paused(card.address, true);
    EXPECT_EQ(rig.health(), "200 degraded\ngpu1: paused\n");
    EXPECT_THROW(rig.mining.set_paused("0000:77:00.0", true), std::invalid_argument);
}

TEST_F(TroubledCard, WaitsForALightCacheThatCannotBeMadeAndHealthSaysSo) {
    rig.chain_is_quiet = true;
    rig.machine.light_cache_failure = "File too large";
    rig.start();
    rig.run_for(3s);
    EXPECT_NE(rig.health().find("cannot be set up: File too large"), std::string::npos) << rig.health();
    EXPECT_FALSE(rig.run_until([&] { return rig.health() == "200 ok\n"; }, 100s));
    rig.machine.light_cache_failure.clear();
    EXPECT_TRUE(rig.all_cards_mine_for(0, 45s));
    EXPECT_TRUE(rig.run_until([&] { return rig.health() == "200 ok\n"; }, 5s)) << rig.health();
}

}  // namespace
}  // namespace adit::test
