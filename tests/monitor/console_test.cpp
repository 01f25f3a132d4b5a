// Where log lines go: the recent events, the log file, and the queue in front of each output.
#include "console/log.hpp"
#include "console/queued_output.hpp"
#include "e2e/fixture_rig.hpp"

#include <gtest/gtest.h>
#include <boost/json/parse.hpp>

#include <algorithm>
#include <future>
#include <set>

namespace adit::test {
namespace {

using namespace std::chrono_literals;

class Log : public testing::Test {
protected:
    void SetUp() override { console::install_log_sink(); }
};

using LogFile = Log;

TEST_F(Log, NewsDoesNotCrowdOutAWarning) {
    log::set_level(log::Level::off);
    log::warning("{}", std::string(9000, 'w'));
    for (int count = 0; count < 500; ++count) {
        log::info("{}", count);
    }
    log::set_level(log::Level::info);
    const auto events = console::recent_events();
    ASSERT_GT(events.size(), console::max_events_of_each_kind);
    EXPECT_EQ(std::ranges::count(events, log::Level::info, &console::Event::level),
              console::max_events_of_each_kind);
    EXPECT_EQ(events.front().text, "499");
    EXPECT_EQ(events[console::max_events_of_each_kind].text,
              std::string(console::Event::max_text_bytes, 'w'));

    log::info("news");
    log::routine("share accepted");
    log::status("60 MH/s");
    EXPECT_EQ(console::recent_events().front().text, "news");
}

TEST_F(Log, WarningsAboutSharesDoNotCrowdOutAFault) {
    log::set_level(log::Level::off);
    log::warning("gpu1: it hung");
    for (int count = 0; count < 500; ++count) {
        log::write(log::Level::warning, "share rejected", log::Kind::share);
    }
    log::set_level(log::Level::info);
    const auto events = console::recent_events();
    ASSERT_GT(events.size(), console::max_share_events);
    EXPECT_EQ(events[console::max_share_events].text, "gpu1: it hung");
    EXPECT_EQ(events.front().id - events[console::max_share_events].id, 500U);
}

/// Waits for the lines that are queued.
void close_log_file() {
    console::set_log_outputs({}, false, 0, 0);
    EXPECT_TRUE(eventually(console::flush_output));
}

TEST_F(LogFile, RotatesAndKeepsSoManyOlderFiles) {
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

TEST_F(LogFile, HasOneJsonObjectALine) {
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

TEST_F(LogFile, AFullDiskOrABadPathCostsOneWarning) {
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

TEST_F(LogFile, IsWrittenAgainOnceItCanBe) {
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

TEST_F(Log, KeepsTheRecentEventsWhileItIsOff) {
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

}  // namespace
}  // namespace adit::test
