// The real program with imaginary cards on the 80 by 24 screen of tmux, watched and driven as by its owner.
#include "e2e/fixture_rig.hpp"
#include "support/scripted_pool.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <csignal>
#include <iostream>
#include <thread>

namespace adit::test {
namespace {

using namespace std::chrono_literals;

/// The shell is no interactive one, so it does not mend the terminal after the miner.
constexpr const char* pane_script = R"(trap : INT QUIT; ulimit -c 0
stty -g >mode
sh -c 'echo $$ >pid; exec "$@"' sh "$@"
echo "ended with $?"
exec sleep 600)";

Command tmux_command(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"tmux", "-f", "/dev/null"});
    return {.arguments = std::move(arguments), .program = "/usr/bin/env"};
}

/// A tmux server of its own, with one pane that runs the miner.
class Pane {
public:
    explicit Pane(const Command& miner) : server_(server_command(miner)) {
        EXPECT_TRUE(eventually([&] { return std::filesystem::exists(folder().path() / "socket"); }));
        std::vector<std::string> arguments{"new-session",   "-d", "-x", "80",        "-y", "24",         "-c",
                                           folder().path(), "sh", "-c", pane_script, "sh", miner.program};
        arguments.insert(arguments.end(), miner.arguments.begin(), miner.arguments.end());
        tmux(arguments);
    }

    // The pane has a session of its own, so only its server can end it.
    ~Pane() { tmux({"kill-server"}); }

    const ScratchFolder& folder() const { return server_.folder(); }
    std::string screen() const { return tmux({"capture-pane", "-p"}); }
    void press(const std::string& key) const { tmux({"send-keys", key}); }
    void signal(int number) const { kill(std::stoi(read_file(folder().path() / "pid")), number); }

    testing::AssertionResult shows(const std::string& text) const {
        std::string seen;
        const bool is_shown = eventually([&] {
            std::this_thread::sleep_for(50ms);
            seen = screen();
            return seen.find(text) != std::string::npos;
        });
        return testing::AssertionResult(is_shown) << seen;
    }

    bool has_its_first_mode() const {
        const std::string device = tmux({"display-message", "-p", "#{pane_tty}"});
        return run({.arguments = {"-g", "-F", device.substr(0, device.find('\n'))}, .program = "/bin/stty"})
                   .out == read_file(folder().path() / "mode");
    }

    std::string tmux(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"-S", folder().path() / "socket"});
        return run(tmux_command(std::move(arguments))).out;
    }

private:
    static Command server_command(const Command& miner) {
        Command command = tmux_command({"-S", "socket", "-D"});
        command.environment = miner.environment;
        command.files = miner.files;
        return command;
    }

    Process server_;
};

class Tmux : public testing::Test {
protected:
    void SetUp() override {
        if (run(tmux_command({"-V"})).exit_code != 0) {
            GTEST_SKIP() << "tmux is not on the PATH";
        }
    }

    Command mine(std::size_t cards, const std::string& rules = "") const {
        const FixtureRig rig{.native_cards = card_addresses(cards),
                             .rules = "- options: {celsius_file: celsius, rest_ms: 40}\n" + rules};
        Command command = rig.command({"mine", "--algo", "ethash", "-P", first.url(), "-P", second.url()});
        command.files["celsius"] = "61 72";
        return command;
    }

    ScriptedPool first{{.hashes_per_share = 16}};
    ScriptedPool second{{.hashes_per_share = 16}};
};

using FullTmux = Tmux;

TEST_F(Tmux, KeysPauseResumeSwitchThePoolAndQuit) {
    const Pane pane(mine(2));
    ASSERT_TRUE(pane.shows("2 of 2 mining"));
    EXPECT_FALSE(pane.has_its_first_mode());
    pane.press("p");
    ASSERT_TRUE(pane.shows("0 of 2 mining"));
    pane.press("r");
    ASSERT_TRUE(pane.shows("2 of 2 mining"));
    pane.press("s");
    ASSERT_TRUE(pane.shows(fmt::format("H/s at 127.0.0.1:{} | diff 16", second.port())));
    pane.press("q");
    ASSERT_TRUE(pane.shows("Stop mining and quit?"));
    pane.press("y");
    ASSERT_TRUE(pane.shows("ended with 0"));
    EXPECT_TRUE(pane.has_its_first_mode());
    EXPECT_LACKS(pane.screen(), "[p] pause");
}

TEST_F(Tmux, TheTerminalIsRestoredEvenAfterAKill) {
    const Pane pane(mine(1));
    ASSERT_TRUE(pane.shows("[p] pause"));
    pane.signal(SIGKILL);
    ASSERT_TRUE(pane.shows("ended with 137"));
    EXPECT_TRUE(eventually([&] { return pane.has_its_first_mode(); }));
}

TEST_F(FullTmux, TheTerminalIsRestoredAfterEveryOtherEnd) {
    for (const int signal : {SIGINT, SIGTERM, SIGQUIT, SIGSEGV, SIGABRT}) {
        const Pane pane(mine(1));
        ASSERT_TRUE(pane.shows("[p] pause"));
        if (signal == SIGINT) {
            pane.press("C-c");
        } else {
            pane.signal(signal);
        }
        ASSERT_TRUE(pane.shows("ended with"));
        EXPECT_TRUE(eventually([&] { return pane.has_its_first_mode(); })) << signal;
        EXPECT_TRUE(eventually([&] { return pane.screen().find("[p] pause") == std::string::npos; }))
            << pane.screen();
    }
}

TEST_F(FullTmux, SixteenHealthyCardsFitAndSurviveAResize) {
    const Pane pane(mine(16));
    ASSERT_TRUE(pane.shows("16 of 16 mining") && pane.shows("| 1920 W") && pane.shows("effective"));
    const std::string screen = pane.screen();
    std::cout << screen;
    EXPECT_EQ(count_occurrences(screen, "61C"), 16U);
    EXPECT_EQ(count_occurrences(screen, "5000"), 16U);
    pane.tmux({"resize-window", "-x", "50", "-y", "12"});
    EXPECT_TRUE(pane.shows("10 not shown"));
    std::cout << pane.screen();
}

TEST_F(FullTmux, EachFailureShowsItsCauseAmongSixteenCardsInTwoGroups) {
    ScriptedPool dead;
    dead.set_down(true);
    Command command = mine(16, options_for(3, "fault: lose_device") + options_for(5, "celsius_file: hot") +
                                   options_for(9, "memory_mib: 512") + "- {match: {pci: '" +
                                   card_address(15) + "'}, pools: ['" + dead.url() + "']}\n");
    command.files["hot"] = "91 72";
    const Pane pane(command);
    EXPECT_TRUE(pane.shows("gpu3  quarantined, next try in ") && pane.shows(" s: it fell off the bus"));
    EXPECT_TRUE(pane.shows("gpu5  too hot: its core is at 91 C. It resumes at 70 C"));
    EXPECT_TRUE(pane.shows("gpu9  out of memory: the DAG for epoch 0 does not fit"));
    EXPECT_TRUE(pane.shows("ethash-2 0.0 H/s with no pool: "));
    EXPECT_TRUE(pane.shows("12 of 16 mining"));
    const std::string screen = pane.screen();
    std::cout << screen;
    EXPECT_EQ(count_occurrences(screen, "\ngpu"), 16U);
}

}  // namespace
}  // namespace adit::test
