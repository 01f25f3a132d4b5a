#include "os/process.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>

namespace adit::os {
namespace {

using namespace std::chrono_literals;

Time in(Duration time) {
    return Time::clock::now() + time;
}

Program shell(const std::string& script) {
    return {"sh", {"sh", "-c", script}};
}

std::string ending_of(const Program& program) {
    ChildProcess child(program);
    child.wait_until(in(60s));
    return child.ending();
}

TEST(ChildProcess, SaysHowItEnded) {
    EXPECT_EQ(ending_of({"sh", {"sh", "-c", "exit $CODE"}, {"CODE=7"}}), "exited with code 7");
    EXPECT_EQ(ending_of(shell("kill -USR1 $$")), "crashed (User defined signal 1)");
    EXPECT_THROW(ending_of({"/no/such/program", {"program"}}), std::system_error);
}

TEST(ChildProcess, IsWaitedForOnlyUntilTheDeadline) {
    ChildProcess child(Program{"sleep", {"sleep", "100"}});
    EXPECT_FALSE(child.wait_until(in(20ms)));
    EXPECT_FALSE(child.status());
    child.kill();
    EXPECT_TRUE(child.wait_until(in(60s)));
    EXPECT_EQ(child.ending(), "was stopped (Killed)");
}

TEST(ChildProcess, InheritsOnlyItsSocket) {
    const Descriptor other(fcntl(STDERR_FILENO, F_DUPFD, 50));
    auto ends = PacketSocket::make_pair();
    Program program = shell("test ! -e /proc/$$/fd/50 && printf hello >&3");
    program.socket = &ends.second;
    ASSERT_EQ(ending_of(program), "exited with code 0");
    EXPECT_EQ(ends.first.receive_packet().value().bytes, "hello");
    EXPECT_EQ(ending_of(shell("test ! -e /proc/$$/fd/3")), "exited with code 0");
}

TEST(ChildProcess, HasItsOwnGroupAndIgnoresNoSignal) {
    EXPECT_EQ(ending_of(shell("set -- $(cat /proc/$$/stat); test $5 = $$")), "exited with code 0");
    const auto before = std::signal(SIGTERM, SIG_IGN);
    EXPECT_EQ(ending_of(shell("kill -TERM $$")), "was stopped (Terminated)");
    std::signal(SIGTERM, before);
}

TEST(RunForked, GivesTheStatusOrKillsAtTheLimit) {
    EXPECT_EQ(run_forked([] {}, 60s), 0);
    EXPECT_EQ(ending_text(run_forked([] { exit_at_once(3); }, 60s).value()), "exited with code 3");
    EXPECT_EQ(run_forked([] { pause(); }, 0s), std::nullopt);
}

}  // namespace
}  // namespace adit::os
