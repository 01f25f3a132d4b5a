// The live table and the status lines.
#include "monitor/terminal_view.hpp"

#include "e2e/fixture_rig.hpp"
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
        R"(card  name                 rate        verified    ok/stale/bad  temp  memory  fan   power  efficiency  state
gpu0  Imaginary Card 9000  60.00 MH/s  59.00 MH/s  12/1/2        64 C  80 C    55 %  120 W  500.0 kH/J  mining
gpu1  Bad Riser            0.0 H/s     -           0/0/4         -     -       -     -      -           quarantined
gpu2  Late                 0.0 H/s     -           0/0/0         -     -       -     -      -           [##  ]  50%
ethash 60.00 MH/s at stratum+tcp://pool.example:4444 | epoch 430
1 of 3 mining | 120 W | up 1:02
)");
}

TEST(LiveTable, KeepsTheFailedCardInSightAtAnySize) {
    mining::RigStatus rig = sample_rig();
    rig.devices.insert(rig.devices.begin(), 13, mining::CardStatus(rig.devices[0]));
    for (std::size_t rows = 1; rows < 36; ++rows) {
        const std::size_t columns = 20 + rows * 3;
        const auto lines = monitor::live_table(rig, {columns, rows});
        EXPECT_LE(lines.size(), std::max<std::size_t>(rows * 2 / 3, 1));
        for (const console::Line& line : lines) {
            EXPECT_TRUE(!line.text.starts_with("gpu") || line.text.size() <= columns) << line.text;
        }
        EXPECT_HAS(table_text(rig, {columns, rows}), rows >= 5 ? "quarantined" : "14 of 16 mining");
    }
    EXPECT_HAS(table_text(rig, {80, 12}), "11 not shown");
    EXPECT_HAS(table_text(rig, {80, 24}), "efficiency");
}

TEST(StatusText, HasALineForEachCardOrOneForALoneCard) {
    mining::RigStatus rig = sample_rig();
    const std::string group = "ethash 60.00 MH/s at stratum+tcp://pool.example:4444 | ";
    const std::string shares =
        "12 accepted, 1 stale, 2 rejected (low difficulty: 2), 0 unanswered, latency 3.1 ms";
    const auto lines = monitor::status_lines(rig);
    ASSERT_EQ(lines.size(), 4U);
    EXPECT_EQ(lines[0], group + shares);
    EXPECT_HAS(lines[2], "0.0 H/s quarantined | 0 accepted, 0 stale, 0 rejected, 0 unanswered, 4 wrong and");
    EXPECT_HAS(lines[3], "building its dataset (50%)");
    EXPECT_HAS(monitor::summary(rig), shares + ", 123456 hashes\n");
    rig.devices.resize(1);
    EXPECT_EQ(monitor::status_lines(rig),
              std::vector{group + "gpu0 mining | " + shares + " | verified 59.00 MH/s, 64 C, 120 W"});
}

}  // namespace
}  // namespace adit::test
