// The table, the status lines, the history, the log's outputs and the service manager.
#include "console/events.hpp"
#include "console/log.hpp"
#include "console/queued_output.hpp"
#include "e2e/fixture_rig.hpp"
#include "monitor/history.hpp"
#include "monitor/live_table.hpp"
#include "monitor/sample_rig.hpp"
#include "monitor/service_notifier.hpp"
#include "monitor/status_text.hpp"
#include "support/descriptor.hpp"

#include <gtest/gtest.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <boost/json/parse.hpp>

#include <algorithm>
#include <future>

namespace adit::test {
namespace {

[[maybe_unused]] const bool has_log = (console::take_over_log(), true);

using namespace std::chrono_literals;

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

TEST(History, SpansADayInBoundedMemoryAndKeepsPeaksOfHeat) {
    monitor::History history;
    mining::RigStatus rig{.devices = {{.label = "gpu0", .hashrate = 100}}};
    for (; rig.uptime < 24h; rig.uptime += 6s) {
        rig.devices[0].sensors.core_celsius = rig.uptime == 60s ? 90 : 60;
        history.add(rig);
        ASSERT_LE(history.points().size(), monitor::History::max_points);
    }
    const monitor::History::Reading first = history.points().front().by_label.at("gpu0");
    EXPECT_EQ(first.peak_celsius, 90);
    EXPECT_EQ(first.hashrate(), 100);
    for (; rig.uptime < 72h; rig.uptime += 2min) {
        history.add(rig);
    }
    EXPECT_EQ(history.points().size(), monitor::History::max_points);
    EXPECT_GT(history.points().front().uptime, 46h);
}

TEST(Events, NewsDoesNotCrowdOutAWarning) {
    console::EventRing ring;
    ring.add(log::Level::warning, std::string(9000, 'w'));
    for (int count = 0; count < 500; ++count) {
        ring.add(log::Level::info, std::to_string(count));
    }
    const auto events = ring.events();
    EXPECT_EQ(events.size(), console::EventRing::max_of_each_kind + 1);
    EXPECT_EQ(events.front().text, "499");
    EXPECT_EQ(events.back().text, std::string(console::EventRing::max_text_bytes, 'w'));

    log::info("news");
    log::routine("share accepted");
    log::status("60 MH/s");
    EXPECT_EQ(console::recent_events().front().text, "news");
}

/// Waits for the lines that are queued.
void close_log_file() {
    console::set_log_outputs({}, false, 0, 0);
    EXPECT_TRUE(eventually(console::flush_output));
}

TEST(LogFile, RotatesAndKeepsSoManyOlderFiles) {
    const ScratchFolder folder;
    console::set_log_outputs(folder.path() / "logs/adit.log", false, 200, 2);
    for (int count = 0; count < 30; ++count) {
        log::info("line {}", count);
    }
    close_log_file();
    std::set<std::string> names;
    for (const auto& file : std::filesystem::directory_iterator(folder.path() / "logs")) {
        names.insert(file.path().filename());
        EXPECT_LE(file.file_size(), 200U);
    }
    EXPECT_EQ(names, (std::set<std::string>{"adit.log", "adit.1.log", "adit.2.log"}));
    EXPECT_TRUE(read_file(folder.path() / "logs/adit.log").ends_with(" info    line 29\n"));
}

TEST(LogFile, HasOneJsonObjectALine) {
    const ScratchFolder folder;
    console::set_log_outputs(folder.path() / "adit.log", true, 10'000, 1);
    log::debug("left out");
    log::warning("{}", "\"}\n\xff é %v {}");
    close_log_file();
    const auto line = boost::json::parse(read_file(folder.path() / "adit.log"));
    EXPECT_EQ(line.at("level"), "warning");
    EXPECT_EQ(line.at("message"), "\"}\\x0a\\xff é %v {}");
    EXPECT_TRUE(line.at("time").as_string().ends_with('Z'));
}

TEST(LogFile, AFullDiskOrABadPathCostsOneWarning) {
    const ScratchFolder folder;
    std::filesystem::create_symlink("/dev/full", folder.path() / "full.log");
    for (const auto& path : {folder.path() / "full.log", folder.write("file", "") / "adit.log"}) {
        console::set_log_outputs(path, false, 10'000, 1);
        for (int count = 0; count < 5; ++count) {
            log::routine("share accepted");
        }
        close_log_file();
        const auto names_it = [&](const console::Event& event) {
            return event.text.find(path) != std::string::npos;
        };
        EXPECT_EQ(std::ranges::count_if(console::recent_events(), names_it), 1) << path;
    }
}

TEST(LogFile, IsWrittenAgainOnceItCanBe) {
    const ScratchFolder folder;
    const auto obstacle = folder.write("logs", "");
    console::set_log_outputs(obstacle / "adit.log", false, 10'000, 1);
    log::info("lost");
    EXPECT_TRUE(eventually([] { return console::recent_events().front().level == log::Level::warning; }));
    std::filesystem::remove(obstacle);
    EXPECT_TRUE(eventually([&] {
        log::routine("kept");
        std::this_thread::sleep_for(200ms);
        return read_file(obstacle / "adit.log").ends_with("kept\n");
    }));
    close_log_file();
    EXPECT_HAS(read_file(obstacle / "adit.log"), "the log file could not be written for a while, and lost ");
}

TEST(Log, KeepsTheRecentEventsWhileItIsOff) {
    log::set_level(log::Level::off);
    testing::internal::CaptureStderr();
    log::error("unseen");
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    EXPECT_EQ(console::recent_events().front().text, "unseen");
    EXPECT_FALSE(log::is_wanted(log::Level::debug));
    log::set_level(log::Level::info);
}

TEST(QueuedOutput, KeepsTheNewestLinesAndCountsTheRestExactly) {
    std::promise<void> unblock;
    const std::future<void> unblocked = unblock.get_future();
    std::vector<std::string> written;
    console::QueuedOutput output(
        [&](std::string_view line) {
            unblocked.wait();
            written.emplace_back(line);
            return line != "refused";
        },
        [](std::uint32_t lost) { return "lost " + std::to_string(lost); });
    output.write("refused");
    EXPECT_TRUE(eventually([&] { return output.busy_time() > 0s; }));
    for (std::size_t count = 0; count < console::QueuedOutput::max_queued_lines + 10; ++count) {
        output.write("");
        output.write(std::to_string(count));
    }
    EXPECT_FALSE(output.flush(std::chrono::steady_clock::now()));
    unblock.set_value();
    ASSERT_TRUE(output.flush(std::chrono::steady_clock::now() + patience));
    ASSERT_EQ(written.size(), console::QueuedOutput::max_queued_lines + 2);
    EXPECT_EQ(written[1], "lost 11");
    EXPECT_EQ(written[2], "10");
}

TEST(ServiceNotifier, SaysReadyFeedsTheWatchdogFromTheLoopAndSaysStopping) {
    const ScratchFolder folder;
    const std::string path = folder.path() / "notify";
    for (const std::string& name : {path, "@" + path}) {
        sockaddr_un address{.sun_family = AF_UNIX};
        path.copy(&address.sun_path[name == path ? 0 : 1], sizeof address.sun_path - 2);
        const Descriptor manager(socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0));
        checked(bind(manager.get(), reinterpret_cast<sockaddr*>(&address),
                     static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + name.size())),
                "bind");
        const auto next = [&] {
            std::string message(64, '\0');
            message.resize(std::max<ssize_t>(recv(manager.get(), message.data(), message.size(), 0), 0));
            return message;
        };
        setenv("NOTIFY_SOCKET", name.c_str(), 1);
        setenv("WATCHDOG_USEC", "30000", 1);
        setenv("WATCHDOG_PID", std::to_string(getpid()).c_str(), 1);
        net::EventLoop loop;
        {
            const monitor::ServiceNotifier notifier(loop);
            EXPECT_EQ(next(), "READY=1");
            std::this_thread::sleep_for(50ms);
            EXPECT_EQ(next(), "");
            net::DescriptorWatch arrivals(loop, manager.get());
            for (int count = 0; count < 2; ++count) {
                arrivals.when_readable([&] { loop.stop(); });
                loop.run();
                EXPECT_EQ(next(), "WATCHDOG=1");
            }
            while (!next().empty()) {
            }
        }
        EXPECT_EQ(next(), "STOPPING=1");
    }
    unsetenv("NOTIFY_SOCKET");
}

}  // namespace
}  // namespace adit::test
