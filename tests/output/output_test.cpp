// The real program, with outputs that are stuck or gone, on a terminal that closes, and as PID 1.
#include "e2e/checks.hpp"
#include "e2e/fixture_rig.hpp"
#include "output/readers.hpp"

#include <boost/json/parse.hpp>

#include <csignal>
#include <sstream>

namespace adit::test {
namespace {

using namespace std::chrono_literals;
namespace fs = std::filesystem;
using Kind = Reader::Kind;

constexpr const char* totals = "0 unanswered, ";

class Output : public testing::Test {
protected:
    static FixtureRig rig_with(const std::string& settings) {
        return {.rules = "- options: {rest_ms: 2}\n", .settings = settings};
    }

    Command mine(const std::string& settings = "") const { return rig_with(settings).mine(url); }

    Command mine_with_talkative_driver(const std::string& settings) const {
        Command command = mine(settings);
        command.arguments.insert(command.arguments.end(),
                                 {"--plugin-dir", fixture_folder("talkative"), "--backend", "talkative"});
        return command;
    }

    /// A share for a new job shows that the network thread and the card both work.
    [[nodiscard]] bool mines() {
        return pool.wait_for_valid_shares(1) && pool.wait_for_share_of(pool.send_job());
    }

    static void expect_stop(const Process& miner) {
        miner.signal(SIGTERM);
        EXPECT_EQ(miner.wait_for_exit(2s), 0);
    }

    static void reload(const Process& miner, const std::string& settings) {
        const std::size_t reloads = count_occurrences(miner.err(), "reloaded");
        miner.folder().write("rig.yaml", rig_with(settings).rig_file());
        miner.signal(SIGHUP);
        EXPECT_TRUE(miner.wait_for_text("reloaded", reloads + 1));
    }

    [[nodiscard]] static bool file_gets(const fs::path& file, std::string_view text) {
        return eventually([&] { return read_file(file).find(text) != std::string::npos; });
    }

    ScriptedPool pool{{.hashes_per_share = 16}};
    const std::string url = pool.url("miner.rig1");
    const ScratchFolder scratch;
    const std::string log_file = scratch.path() / "logs/adit.log";
    const std::string log_to_file = "log: {file: " + log_file + "}";
};

struct Fault {
    const char* name;
    Kind kind;
    void (*cause)(Reader&);
};

constexpr Fault faults[] = {{"UnreadTerminal", Kind::terminal, [](Reader& reader) { reader.fill(); }},
                            {"CtrlS", Kind::terminal, [](Reader& reader) { reader.type(ctrl_s); }},
                            {"ClosedTerminal", Kind::terminal, [](Reader& reader) { reader.close(); }},
                            {"FullPipe", Kind::pipe, [](Reader& reader) { reader.fill(); }},
                            {"GoneReader", Kind::pipe, [](Reader& reader) { reader.close(); }}};

class BrokenStream : public Output, public testing::WithParamInterface<Fault> {
protected:
    /// The redirection is one such as "2>", and the reader's path follows it.
    std::unique_ptr<Process> mine_and_stop(const std::string& redirection) {
        Reader reader(GetParam().kind);
        auto miner = std::make_unique<Process>(
            in_shell("exec \"$@\" " + redirection + reader.path(), mine_with_talkative_driver(log_to_file)));
        EXPECT_TRUE(pool.wait_for_logins(1));
        GetParam().cause(reader);
        EXPECT_TRUE(mines() && mines());
        expect_stop(*miner);
        EXPECT_HAS(read_file(log_file), "total: gpu0");
        return miner;
    }
};

TEST_P(BrokenStream, OnStandardErrorHoldsUpNeitherMiningNorTheTotals) {
    EXPECT_HAS(mine_and_stop("2>")->out(), totals);
}

TEST_P(BrokenStream, OnStandardOutputHoldsUpNoStop) {
    EXPECT_HAS(mine_and_stop(">")->err(), "stopping");
}

TEST_P(BrokenStream, OnBothHoldsUpNothing) {
    EXPECT_EQ(mine_and_stop("&>")->out(), "");
}

INSTANTIATE_TEST_SUITE_P(, BrokenStream, testing::ValuesIn(faults),
                         [](const auto& tested) { return tested.param.name; });

TEST_F(Output, StreamsThatAreClosedAtTheStartGoToNoSocket) {
    const Process miner(in_shell("exec \"$@\" <&- >&- 2>&-", mine()));
    ASSERT_TRUE(mines());
    for (const char* stream : {"1", "2"}) {
        EXPECT_EQ(fs::read_symlink("/proc/" + std::to_string(miner.pid()) + "/fd/" + stream), "/dev/null");
    }
    expect_stop(miner);
}

TEST_F(Output, LostLinesAreCountedOnceTheReaderIsBack) {
    Reader pipe(Kind::pipe);
    pipe.fill();
    const Process miner(
        in_shell("exec \"$@\" 2>" + pipe.path(),
                 mine_with_talkative_driver("log: {status_interval: 10ms, file: " + log_file + "}")));
    ASSERT_TRUE(mines());
    ASSERT_TRUE(eventually([&] { return count_occurrences(read_file(log_file), "\n") > 1100; }));
    ASSERT_TRUE(pipe.wait_for_text("standard error could not be written for a while, and lost "));

    pipe.close();
    ASSERT_TRUE(mines() && mines());
    pipe.open_pipe();
    EXPECT_TRUE(eventually([&] { return count_occurrences(pipe.text(), "and lost ") >= 2; }));
}

TEST_F(Output, TheLiveTableReturnsAfterCtrlQAndIsErasedBeforeTheTotals) {
    Reader terminal(Kind::terminal);
    terminal.type(ctrl_s);
    const Process miner(in_shell("exec \"$@\" &>" + terminal.path(), mine()));
    ASSERT_TRUE(mines());
    terminal.type(ctrl_q);
    ASSERT_TRUE(terminal.wait_for_text("1 of 1 mining") && terminal.wait_for_text("share accepted"));
    miner.signal(SIGTERM);
    ASSERT_TRUE(terminal.wait_for_text(" hashes\r\n"));
    EXPECT_EQ(miner.wait_for_exit(), 0);
    EXPECT_LT(terminal.text().rfind("\033[J"), terminal.text().rfind(" hashes\r\n"));
}

TEST_F(Output, TheLastErrorWaitsBrieflyForItsReaderAndKeepsItsExitCode) {
    for (const bool is_read : {true, false}) {
        Reader pipe(Kind::pipe);
        pipe.fill();
        const Process miner(in_shell("exec \"$@\" 2>" + pipe.path(), {{"mine"}}));
        std::this_thread::sleep_for(100ms);
        EXPECT_TRUE(!is_read || pipe.wait_for_text("no pool"));
        EXPECT_EQ(miner.wait_for_exit(), 2);
    }
}

TEST_F(Output, TheDemoEndsOnAFullPipe) {
    const Reader pipe(Kind::pipe);
    pipe.fill();
    EXPECT_EQ(run(in_shell("exec \"$@\" &>" + pipe.path(), {{"demo", "--backend", "cpu"}})).exit_code, 0);
}

TEST_F(Output, WhatADriverPrintsIsLoggedAsTextAndAFloodIsCut) {
    const Process miner(mine_with_talkative_driver("log: {format: json}"));
    ASSERT_TRUE(miner.wait_for_text("more lines, which are left out"));
    expect_stop(miner);
    EXPECT_HAS(miner.err(), R"(printed: driver says \\x1b[2J\"hello\""})");
    EXPECT_HAS(miner.err(), "printed: driver chatters");
    EXPECT_LACKS(miner.out(), "driver");
    std::istringstream lines(miner.err());
    for (std::string line; std::getline(lines, line);) {
        ASSERT_NO_THROW(boost::json::parse(line)) << line;
    }
}

/// One card is refused by its plugin, which runs the script as the healing command. The other mines.
FixtureRig rig_that_runs(const std::string& script) {
    return {.native_cards = card_addresses(2),
            .rules = "- options: {rest_ms: 2}\n" + options_for(1, "fault: unsupported"),
            .settings = "healing: {command: [/bin/bash, -c, '" + script + "']}"};
}

TEST_F(Output, AHealingCommandCanPrintWhileTheTerminalIsStuckAndAfterAditHasEnded) {
    const Reader terminal(Kind::terminal);
    terminal.type(ctrl_s);
    const FixtureRig rig = rig_that_runs(
        "set -e; echo one; echo early >mark; timeout 90 sh -c \"until test -e go; do sleep 0.05; done\"; "
        "echo two; echo late >mark");
    const Process miner(in_shell("exec \"$@\" &>" + terminal.path(), rig.mine(url)));
    ASSERT_TRUE(file_gets(miner.folder().path() / "mark", "early") && mines());
    expect_stop(miner);
    miner.folder().write("go", "");
    EXPECT_TRUE(file_gets(miner.folder().path() / "mark", "late"));
}

TEST_F(Output, ALogFileThatHangsInOpenHoldsUpNeitherMiningNorAReloadNorTheStop) {
    Reader pipe(Kind::pipe);
    pipe.close();
    const std::string log_to_pipe = "log: {file: " + pipe.path() + "}";
    const Process miner(mine(log_to_pipe));
    ASSERT_TRUE(mines());
    reload(miner, log_to_pipe);
    reload(miner, log_to_file);
    ASSERT_TRUE(mines() && file_gets(log_file, "share accepted"));
    expect_stop(miner);
    EXPECT_HAS(read_file(log_file), "total: gpu0");
}

TEST_F(Output, ALogFileThatHangsInWriteIsReportedAndOpenedAgainByAReload) {
    const Reader pipe(Kind::pipe);
    pipe.fill();
    const std::string log_to_pipe = "log: {file: " + pipe.path() + "}";
    const Process miner(mine(log_to_pipe));
    ASSERT_TRUE(miner.wait_for_text(pipe.path() + " does not respond") && mines());
    fs::remove(pipe.path());
    reload(miner, log_to_pipe);
    EXPECT_TRUE(file_gets(pipe.path(), "share accepted"));
    expect_stop(miner);
}

TEST_F(Output, ALogFileThatStillHangsHoldsUpNoStop) {
    const Reader pipe(Kind::pipe);
    const Process miner(mine("log: {file: " + pipe.path() + "}"));
    ASSERT_TRUE(mines());
    pipe.fill();
    expect_stop(miner);
    EXPECT_HAS(miner.out(), totals);
}

TEST_F(Output, ALogFileOrItsFolderComesBackAfterItIsDeletedOrMoved) {
    const Process miner(mine(log_to_file));
    const fs::path folder = scratch.path() / "logs";
    const auto comes_back = [&] { return file_gets(log_file, "share accepted"); };
    ASSERT_TRUE(comes_back());
    fs::remove(log_file);
    ASSERT_TRUE(comes_back());
    fs::rename(log_file, folder / "old.log");
    ASSERT_TRUE(comes_back());
    fs::rename(scratch.write("empty", ""), log_file);
    ASSERT_TRUE(comes_back());
    fs::rename(folder, scratch.path() / "old");
    ASSERT_TRUE(comes_back());
    // The miner may make the file again before the folder is gone.
    ASSERT_TRUE(eventually([&] {
        std::error_code failure;
        fs::remove_all(folder, failure);
        return !failure;
    }));
    EXPECT_TRUE(comes_back());
}

TEST_F(Output, TheTotalsReachAJsonLogFileAtAnyLevel) {
    const Process miner(mine("log: {level: error, format: json, file: " + log_file + "}"));
    ASSERT_TRUE(mines());
    expect_stop(miner);
    std::string logged;
    std::istringstream lines(read_file(log_file));
    for (std::string line; std::getline(lines, line);) {
        const std::string message(boost::json::parse(line).at("message").as_string());
        logged += message.substr(std::size("total:")) + '\n';
    }
    EXPECT_HAS(logged, totals);
    EXPECT_EQ(logged, miner.out());
}

/// A miner that a shell script starts on its controlling terminal.
class Session : public Output {
protected:
    ~Session() override {
        if (miner != 0 && !is_gone(miner)) {
            kill(miner, SIGKILL);
        }
    }

    [[nodiscard]] bool start(const std::string& script) {
        shell.emplace(in_session(terminal, script, mine(log_to_file)));
        if (!pool.wait_for_logins(1)) {
            return false;
        }
        miner = std::stoi(read_file(shell->folder().path() / "pid"));
        return mines();
    }

    void expect_reload() {
        kill(miner, SIGHUP);
        EXPECT_TRUE(file_gets(log_file, "reloaded") && mines());
    }

    void expect_stop_at_hang_up() {
        terminal.close();
        EXPECT_TRUE(eventually([&] { return is_gone(miner); }));
        EXPECT_HAS(read_file(log_file), "the terminal has closed");
        EXPECT_HAS(read_file(log_file), "total: gpu0");
    }

    const std::string command = noting_pid + "\"$@\"";
    Reader terminal{Kind::terminal};
    std::optional<Process> shell;
    pid_t miner = 0;
};

TEST_F(Session, SighupReloadsButAHangUpStops) {
    ASSERT_TRUE(start("exec " + command));
    expect_reload();
    expect_stop_at_hang_up();
    EXPECT_EQ(shell->wait_for_exit(), 0);
}

TEST_F(Session, ABackgroundJobIsNotSuspendedForWritingAndStopsWhenItsShellPassesOnAHangUp) {
    ASSERT_TRUE(start("set -m; stty tostop; " + command + " & trap 'kill -HUP $!' HUP; wait; wait"));
    EXPECT_TRUE(terminal.wait_for_text("share accepted"));
    expect_stop_at_hang_up();
}

TEST_F(Session, UnderNohupAHangUpStopsNothing) {
    ASSERT_TRUE(start("exec nohup " + command));
    terminal.close();
    EXPECT_EQ(shell->wait_for_exit(1s), std::nullopt);
    expect_reload();
}

TEST_F(Session, AJobThatOutlivesItsTerminalStillReloads) {
    ASSERT_TRUE(start("set -m; " + command + " & disown; read -r"));
    terminal.close();
    std::this_thread::sleep_for(4s);
    expect_reload();
}

TEST_F(Output, AsPid1ItReapsOrphansAndStillLearnsHowItsChildrenEnded) {
    const std::string unshare = "exec unshare --map-root-user --pid --fork --kill-child --mount-proc ";
    if (run(in_shell(unshare + "true", {})).exit_code != 0) {
        GTEST_SKIP() << "this machine allows no PID namespace";
    }
    // The orphan ends at once, and its number answers `kill -0` until it is reaped.
    const FixtureRig rig = rig_that_runs(
        "orphan=$(sleep 0.1 & echo $!); while kill -0 $orphan 2>&-; do sleep 0.05; done; exit 7");
    const Process outer(in_shell(unshare + "\"$@\"", rig.mine(url)));
    ASSERT_TRUE(outer.wait_for_text("the healing command exited with code 7") && mines());

    const pid_t init = outer.children().at(0);
    kill(init, SIGHUP);
    EXPECT_TRUE(outer.wait_for_text("reloaded"));
    kill(init, SIGTERM);
    EXPECT_EQ(outer.wait_for_exit(2s), 0);
    EXPECT_HAS(outer.out(), totals);
    EXPECT_EQ(run(in_shell(unshare + "\"$@\"", {{"mine"}})).exit_code, 2);
}

}  // namespace
}  // namespace adit::test
