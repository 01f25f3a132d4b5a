// The live table, its keys, and the summary in the log.
#include "base/text.hpp"
#include "e2e/fixture_rig.hpp"
#include "monitor/fake_rig.hpp"
#include "monitor/key_commands.hpp"
#include "monitor/live_table.hpp"
#include "monitor/sample_rig.hpp"
#include "monitor/status_text.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace adit::test {
namespace {

std::string table_text(const mining::RigStatus& rig, os::TerminalSize size) {
    std::string text;
    for (const console::Line& line : monitor::live_table(rig, size)) {
        text += line.text + '\n';
    }
    return text;
}

TEST(LiveTable, ShowsEveryFigureOnAWideTerminal) {
    EXPECT_EQ(
        table_text(sample_rig(), {140, 40}),
        R"(card  name                 hashrate    verified    ok/lost  temp  mem  junc  fan  power  kH/J  cclk  mclk
ethash 60.00 MH/s at backup pool.example:4444 | diff 4.00 G | best 1.21 T | epoch 430
gpu0  Imaginary Card 9000  60.00 MH/s  59.00 MH/s  12/3     64C   80C  91C   55%  120W   500   1500  5000
gpu1  quarantined, next try in 25 s: it hung
gpu2  building its DAG [##########          ]  50%
1 of 3 mining | effective 58.00 MH/s +-11% | ok/lost 12/3 | 120 W | 500.0 kH/J | up 1:02
)");
}

TEST(LiveTable, KeepsTheFailedCardInSightAtAnySize) {
    mining::RigStatus rig = sample_rig();
    rig.devices.insert(rig.devices.begin(), 13, mining::CardStatus(rig.devices[0]));
    for (std::size_t rows = 0; rows < 36; ++rows) {
        const std::size_t columns = 20 + rows * 3;
        const auto lines = monitor::live_table(rig, {columns, rows});
        EXPECT_LE(lines.size(), std::max<std::size_t>(rows, 1));
        for (const console::Line& line : lines) {
            EXPECT_TRUE(!line.text.starts_with("gpu0") || line.text.size() <= columns) << line.text;
        }
        EXPECT_HAS(table_text(rig, {columns, rows}), rows >= 3 ? "quarantined" : "14 of 16 mining");
    }
    EXPECT_HAS(table_text(rig, {80, 8}), "11 not shown");
}

TEST(LiveTable, HasRoomForTheClocksAndNameOfARealCardInEightyColumns) {
    mining::RigStatus rig = sample_rig();
    rig.devices[0].label = "gpu15";
    rig.devices[0].name = "NVIDIA GeForce RTX 3060 Ti";
    rig.devices[0].shares.accepted = 12345;
    EXPECT_HAS(table_text(rig, {80, 21}),
               "\ngpu15 RTX 3060 Ti 60.00 MH/s 12345/3 64C  80C 91C  55% 120W  500  1500 5000\n");
}

TEST(StatusText, SummarisesEachGroupEachCardAndTheRig) {
    const std::string shares =
        "12 accepted, 1 stale, 2 rejected (low difficulty: 2), 0 unanswered, latency 3.1 ms";
    EXPECT_EQ(
        joined(monitor::status_lines(sample_rig()), "\n"),
        R"(ethash 60.00 MH/s at stratum+tcp://pool.example:4444 | effective 58.00 MH/s +-11% | difficulty 4.00 G, best share 1.21 T | 500.0 kH/J
  gpu0 60.00 MH/s mining | 12 accepted, 1 stale, 2 rejected | 64 C, memory 80 C, junction 91 C, fan 55%, 120 W, 500.0 kH/J
  gpu1 0.0 H/s quarantined | it hung. Adit tries it again in 25 s | 0 accepted, 4 wrong and not submitted
  gpu2 0.0 H/s building its DAG (50%) | 0 accepted
rig 60.00 MH/s | 1 of 3 mining | )" +
            shares + " | 120 W | up 1:02");
    EXPECT_HAS(monitor::summary(sample_rig()), shares + ", 123456 hashes\n");
}

TEST(StatusText, GivesDifficultyInTheAlgorithmsUnitAndAddsOnlyLikeHashrates) {
    mining::RigStatus rig = sample_rig();
    rig.groups.push_back({.algorithm = "kawpow",
                          .hashes_per_share = 0x1p29,
                          .name = "kawpow",
                          .hashes_per_block = 50'000 * 0x1p32,
                          .hashes_per_difficulty = 0x1p32});
    rig.devices.push_back({.label = "gpu3", .group = 1, .hashrate = 20e6});
    rig.shares.blocks = 1;
    const std::string summary = joined(monitor::status_lines(rig), "\n");
    EXPECT_HAS(summary, "difficulty 0.125 (536.9 MH), network 50.00 k");
    EXPECT_HAS(summary, "rig 60.00 MH/s ethash + 20.00 MH/s kawpow |");
    EXPECT_HAS(summary, ", 1 BLOCK |");
    EXPECT_HAS(table_text(rig, {80, 21}), "| 1 BLOCK |");
}

TEST(StatusText, SaysHowMuchOfTheDagACardLacks) {
    mining::RigStatus rig = sample_rig();
    EXPECT_LACKS(table_text(rig, {140, 40}), "missing");
    rig.devices[0].dag_held_fraction = 0.988;
    EXPECT_HAS(monitor::status_lines(rig).at(1), "gpu0 60.00 MH/s mining, 1.2% of DAG missing |");
    EXPECT_HAS(table_text(rig, {80, 21}), "DAG missing\n");
    EXPECT_HAS(table_text(rig, {80, 21}), " 1.2%\n");
}

std::string commands_after(const mining::RigStatus& status, const std::vector<std::string>& typed) {
    FakeRig rig(status);
    monitor::KeyCommands keys(rig);
    for (const std::string& at_once : typed) {
        keys.take(at_once);
    }
    return joined(rig.commands());
}

TEST(Keys, QuitOnlyWhenConfirmedAndIgnorePastedTextAndSpecialKeys) {
    EXPECT_EQ(commands_after(sample_rig(), {"q", "y"}), "stop");
    EXPECT_EQ(commands_after(sample_rig(), {"q", "p", "y"}), "");
    EXPECT_EQ(commands_after(sample_rig(), {"q", "\033", "y"}), "");
    EXPECT_EQ(commands_after(sample_rig(), {"systemctl stop", "\033OP", "\033p", "P"}), "pause all");
}

TEST(Keys, ResumeRetriesAFailedCardAndSwitchGoesPastADeadPool) {
    mining::RigStatus rig = sample_rig();
    rig.devices = {{.label = "gpu0", .state = mining::CardState::quarantined}, {.label = "gpu1"}};
    EXPECT_EQ(commands_after(rig, {"r"}), "resume all, resume");
    EXPECT_EQ(commands_after(rig, {"s"}), "0 0");
    rig.groups[0].pools.emplace_back();
    EXPECT_EQ(commands_after(rig, {"s"}), "0 2");
    rig.groups.push_back(mining::GroupStatus(rig.groups[0]));
    EXPECT_EQ(commands_after(rig, {"s", "3", "s", "0", "s", "2"}), "1 2");
}

}  // namespace
}  // namespace adit::test
