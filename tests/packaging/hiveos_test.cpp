// The HiveOS scripts, called as HiveOS calls them, around the real program with imaginary cards.
#include "e2e/checks.hpp"
#include "e2e/fixture_rig.hpp"
#include "output/readers.hpp"

#include <boost/json/parse.hpp>

#include <csignal>
#include <fstream>

namespace adit::test {
namespace {

namespace fs = std::filesystem;
namespace json = boost::json;

class HiveOs : public testing::Test {
protected:
    HiveOs() {
        fs::copy(ADIT_SOURCE_DIR "/packaging/hiveos", folder);
        fs::create_directory(folder / "bin");
        fs::create_directory(folder / "lib");
        fs::create_symlink(adit_binary(), folder / "bin/adit");
        set("CUSTOM_CONFIG_FILENAME", folder / "rig.yaml");
        set("CUSTOM_LOG_BASENAME", folder / "logs/adit");
        set("CUSTOM_API_PORT", "0");
    }

    void set(const std::string& name, const std::string& value) const {
        std::ofstream(folder / "h-manifest.conf", std::ios::app) << name << "='" << value << "'\n";
    }

    Outcome source(const std::string& script, const std::string& sequel,
                   std::map<std::string, std::string> variables = {}) const {
        return run(
            {.arguments = {"-c", R"(. "$0/h-manifest.conf" && . "$0/$1" && )" + sequel, folder, script},
             .environment = std::move(variables),
             .program = "/bin/bash"});
    }

    Outcome configure(std::map<std::string, std::string> flight_sheet) const {
        return source("h-config.sh", R"("$0/bin/adit" config check "$0/rig.yaml")", std::move(flight_sheet));
    }

    const ScratchFolder scratch;
    const fs::path folder = scratch.path();
};

TEST_F(HiveOs, AFlightSheetMinesWithItsTextUnchangedAndTheAgentGetsStats) {
    const ScriptedPool pool({.dialect = Dialect::eth_proxy});
    const std::string password = R"(p: #"'\ $(exit) `exit` ${HOME} $${x} é)";
    scratch.write("celsius", "61 72");
    const FixtureRig rig{.rules = "- {options: {celsius_file: celsius}, match: {vendor: fixture}}\n",
                         .settings = "plugin_dirs: ['" + fixture_folder("working") + "']"};
    const Outcome checked =
        configure({{"CUSTOM_ALGO", "ethash"},
                   {"CUSTOM_URL", "127.0.0.1:" + std::to_string(pool.port()) + "\n" + pool.url("")},
                   {"CUSTOM_TEMPLATE", "0x00ab.rig*1"},
                   {"CUSTOM_PASS", password},
                   {"CUSTOM_USER_CONFIG", rig.rig_file()}});
    ASSERT_EQ(checked.exit_code, 0) << checked.err;
    EXPECT_HAS(checked.out, "stratum1+tcp://");
    EXPECT_EQ(fs::status(folder / "rig.yaml").permissions(), fs::perms::owner_read | fs::perms::owner_write);

    const Process miner(
        {.environment = {{"native_cards", "0000:01:00.0 0000:2b:00.0"}}, .program = folder / "h-run.sh"});
    ASSERT_TRUE(wait_for_new_shares(miner, "gpu0") && wait_for_new_shares(miner, "gpu1"));
    EXPECT_EQ(pool.record().logins.at(0), (Login{"0x00ab", "rig*1", password}));
    EXPECT_TRUE(fs::exists(folder / "logs/adit.log"));

    const std::string log = miner.err();
    const std::string address = "http://127.0.0.1:";
    set("CUSTOM_API_PORT", std::to_string(std::stoi(log.substr(log.find(address) + address.size()))));
    json::value answer;
    ASSERT_TRUE(eventually([&] {
        answer = json::parse(source("h-stats.sh", R"(echo "[$khs, $stats]")").out);
        return answer.at_pointer("/1/temp") == json::array{61, 61} && answer.at(0) != 0;
    }));
    const json::value& stats = answer.at(1);
    EXPECT_NEAR(answer.at(0).to_number<double>(),
                stats.at("hs").at(0).to_number<double>() + stats.at("hs").at(1).to_number<double>(), 1e-6);
    EXPECT_EQ(stats.at("bus_numbers"), (json::array{1, 43}));
    EXPECT_EQ(stats.at("fan"), (json::array{55, 55}));
    EXPECT_GE(stats.at("ar").at(0).as_int64(), 4);
    EXPECT_EQ(stats.at("algo"), "ethash");

    miner.signal(SIGTERM);
    ASSERT_EQ(miner.wait_for_exit(), 0);
    EXPECT_EQ(source("h-stats.sh", R"(echo "$khs $stats")").out, "0 null\n");
}

TEST_F(HiveOs, OnlyTheExtraSettingsCanSetAKey) {
    const Outcome overridden = configure({{"CUSTOM_ALGO", "ethash"},
                                          {"CUSTOM_URL", "me@127.0.0.1:1"},
                                          {"CUSTOM_USER_CONFIG", "algorithm: kawpow"}});
    EXPECT_HAS(overridden.out, "algorithm: kawpow");

    const Outcome refused =
        configure({{"CUSTOM_URL", "127.0.0.1:1"}, {"CUSTOM_TEMPLATE", "wallet\"}]}\napi: 4067"}});
    EXPECT_EQ(refused.exit_code, 2);
    EXPECT_HAS(refused.err, "pools[0].user: holds a line break");
}

TEST_F(HiveOs, ExtraSettingsTakeFlagsAndMergeByKeyAndTwoAlgorithmsAreReportedApart) {
    const ScriptedPool first;
    const ScriptedPool second({.algorithm = algorithms::Algorithm("etchash")});
    const FixtureRig rig{
        .rules = "- {match: {pci: '02:00.0'}, algorithm: ETC, pools: ['" + second.url() + "']}\n",
        .settings = "-w 'rig $(1)'\r\nlog: {level: debug}\napi: {hosts: [rig.example]}\n--plugin-dir " +
                    fixture_folder("working")};
    const Outcome checked = configure({{"CUSTOM_ALGO", "ethash"},
                                       {"CUSTOM_URL", first.url("")},
                                       {"CUSTOM_TEMPLATE", "me"},
                                       {"CUSTOM_USER_CONFIG", rig.rig_file()}});
    EXPECT_HAS(checked.out, "level: debug");
    EXPECT_HAS(checked.out, "logs/adit.log");
    EXPECT_HAS(checked.out, "bind: 127.0.0.1:0");

    // The manifest now names another port than the rig file, as if the extra settings had moved the API.
    set("CUSTOM_API_PORT", "1");
    const Process miner(
        {.environment = {{"native_cards", "0000:01:00.0 0000:02:00.0"}}, .program = folder / "h-run.sh"});
    ASSERT_TRUE(wait_for_new_shares(miner, "gpu0") && wait_for_new_shares(miner, "gpu1"));
    EXPECT_EQ(first.record().logins.at(0).user, "me.rig $(1)");
    EXPECT_EQ(read_file(folder / "api-address"), "127.0.0.1:0\n");
    const std::string log = miner.err();
    const std::string address = "http://127.0.0.1:";
    scratch.write("api-address",
                  "127.0.0.1:" + std::to_string(std::stoi(log.substr(log.find(address) + address.size()))));
    json::value answer;
    ASSERT_TRUE(eventually([&] {
        answer = json::parse(source("h-stats.sh", R"(echo "[$khs, $stats]")").out);
        return answer.at(0) != 0 && answer.at_pointer("/1/total_khs2") != 0;
    }));
    const json::value& stats = answer.at(1);
    EXPECT_EQ(stats.at("algo"), "ethash");
    EXPECT_EQ(stats.at("algo2"), "etchash");
    EXPECT_EQ(stats.at("hs"), (json::array{answer.at(0), 0}));
    EXPECT_EQ(stats.at("hs2"), (json::array{0, stats.at("total_khs2")}));
}

/// A stand-in for HiveOS's screen session, whose loop starts the miner again whenever it exits.
class HiveOsScreen : public HiveOs {
protected:
    void SetUp() override {
        const FixtureRig rig{.rules = "- options: {rest_ms: 2}\n",
                             .settings = "algorithm: ethash\nlog: {status_interval: 500ms}\npools: [{url: '" +
                                         pool.url("miner.rig1") + "'}]\nplugin_dirs: ['" +
                                         fixture_folder("working") + "']"};
        scratch.write("rig.yaml", rig.rig_file());
        fs::last_write_time(scratch.write("stop", ""),
                            fs::file_time_type::clock::now() - std::chrono::minutes(1));
        session.emplace(
            in_session(screen, "while :; do " + noting_pid + "\"$@\"; sleep 0.1; done",
                       {.environment = {{"native_cards", rig.native_cards}, {"MINER_STOP", folder / "stop"}},
                        .program = folder / "h-run.sh"}));
        ASSERT_TRUE(screen.wait_for_text("share accepted"));
    }

    const ScriptedPool pool;
    Reader screen{Reader::Kind::terminal};
    std::optional<Process> session;
};

TEST_F(HiveOsScreen, MinerStopEndsTheLoop) {
    scratch.write("stop", "1");
    screen.type(ctrl_c);
    EXPECT_TRUE(screen.wait_for_text(" hashes") && session->wait_for_exit());
    EXPECT_EQ(pool.record().logins.size(), 1U);
}

TEST_F(HiveOsScreen, TheHangUpStopsAMinerThatTheLoopStartedAgain) {
    screen.type(ctrl_c);
    ASSERT_TRUE(screen.wait_for_text(" hashes") && pool.wait_for_logins(2));
    const pid_t miner = std::stoi(read_file(session->folder().path() / "pid"));
    screen.close();
    if (!eventually([&] { return is_gone(miner); })) {
        kill(miner, SIGKILL);
        FAIL() << "the miner stayed behind";
    }
}

TEST_F(HiveOsScreen, IsRecordedAsPlainLines) {
    ASSERT_TRUE(screen.wait_for_text("H/s mining |"));
    EXPECT_LACKS(screen.text(), "\033");
}

}  // namespace
}  // namespace adit::test
