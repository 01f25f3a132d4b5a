// The real program with imaginary cards, notifying by itself and through Prometheus and Alertmanager.
#include "e2e/checks.hpp"
#include "e2e/fixture_rig.hpp"
#include "monitor/notify/stand_in_service.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <csignal>

namespace adit::test {
namespace {

[[nodiscard]] bool hears(const StandInService& service, const std::string& text, Duration limit = patience) {
    return eventually([&] { return service.transcript().find(text) != std::string::npos; }, limit);
}

/// One card, which is too hot until the file "celsius" says otherwise.
FixtureRig hot_rig(const std::string& settings) {
    return {.rules = "- {match: {vendor: fixture}, options: {celsius_file: celsius}}\n",
            .settings = settings};
}

Command mine_hot(const FixtureRig& rig, const ScriptedPool& pool) {
    Command command = rig.command({"mine", "--algo", "ethash", "-P", pool.url(), "--api-bind", "0", "-v"});
    command.files["celsius"] = "99 72";
    return command;
}

std::string port_after(const Process& server, const std::string& text) {
    EXPECT_TRUE(server.wait_for_text(text));
    const std::string log = server.err();
    return std::to_string(std::stoi(log.substr(log.find(text) + text.size())));
}

TEST(NotifyTest, TriesEachUrlAndSaysWhatIsWrongWithoutQuotingIt) {
    const Certificate authority = Certificate::authority();
    const StandInService secure("ntfy", [] { return 0; }, authority.issue(loopback_names));
    const StandInService good("discord");
    StandInService wrong_chat("telegram");
    StandInService busy("slack");
    StandInService moved("json");
    wrong_chat.answer_next({400, "Cannot POST " + wrong_chat.url()});
    busy.limit_next(30);
    moved.answer_next({301, "", "Location: " + good.url() + "\r\n"});
    const std::string with_login = boost::replace_first_copy(good.url(), "//", "//me:hunter2@");
    const std::string rig = "notify:\n- " + secure.item(", ca_file: ca.pem, token: tk_hunter2") + "\n- " +
                            secure.item() + "\n- {format: discord, url: '" + with_login + "'}\n- " +
                            wrong_chat.item() + "\n- " + busy.item() + "\n- " + moved.item();
    const std::map<std::string, std::string> files{{"rig.yaml", rig}, {"ca.pem", authority.pem()}};

    const Outcome tried = run({.arguments = {"notify", "test", "-c", "rig.yaml", "-v"}, .files = files});
    EXPECT_EQ(tried.exit_code, 1);
    EXPECT_HAS(tried.out,
               "notify[0] (ntfy): delivered\nnotify[1] (ntfy): FAILED: refused the TLS certificate");
    EXPECT_HAS(tried.out, "(to trust it, set ca_file)\nnotify[2] (discord): delivered\n");
    EXPECT_HAS(tried.out,
               "notify[3] (telegram): FAILED: the server answered with HTTP status 400: check chat_id");
    EXPECT_HAS(tried.out, "too many messages. Try again in 30 seconds");
    EXPECT_HAS(tried.out, "status 301: Adit follows no redirect");
    EXPECT_EQ(secure.requests().at(0).headers.at("authorization"), "Bearer tk_hunter2");
    ASSERT_EQ(good.requests().size(), 1U);
    EXPECT_EQ(good.requests()[0].headers.at("authorization"), "Basic bWU6aHVudGVyMg==");
    EXPECT_HAS(good.transcript(), "This is a test");

    const Outcome checked = run({.arguments = {"config", "check", "rig.yaml"}, .files = files});
    EXPECT_HAS(checked.out, "url: https://********");
    for (const std::string& secret : {url_key, std::string("hunter2"), std::string("127.0.0.1")}) {
        EXPECT_LACKS(tried.out + tried.err + checked.out + checked.err, secret);
    }
    EXPECT_EQ(run({{"notify", "test"}}).exit_code, 2);
}

TEST(NotifyingRig, TellsOfAHotCardAfterAReloadAndMinesOnBesideAServerThatHangs) {
    const ScriptedPool pool;
    StandInService hanging("json");
    StandInService refusing("slack");
    const StandInService chat("discord");
    hanging.answer_next({0});
    refusing.answer_next({403, "action_prohibited for " + refusing.url()});
    const Process miner(mine_hot(hot_rig(""), pool));
    ASSERT_TRUE(miner.wait_for_text("gpu0 pauses"));

    const std::string quick = ", delay: 10ms";
    miner.folder().write("rig.yaml", hot_rig("notify: [" + hanging.item(quick) + ", " + refusing.item(quick) +
                                             ", " + chat.item(quick) + "]")
                                         .rig_file());
    miner.signal(SIGHUP);
    ASSERT_TRUE(hears(chat, "does not mine: its core is at 99 C"));
    miner.folder().write("celsius", "50 60");
    ASSERT_TRUE(pool.wait_for_more_valid_shares());
    ASSERT_TRUE(hears(chat, "gpu0 is well again"));
    EXPECT_FALSE(hanging.requests().empty());
    miner.signal(SIGTERM);
    EXPECT_EQ(miner.wait_for_exit(), 0);
    // The API's events are lines of this log.
    EXPECT_HAS(miner.err(), "notify[1] (slack) was not notified: the server answered with HTTP status 403");
    EXPECT_LACKS(miner.out() + miner.err(), url_key);
}

TEST(UnpaidRig, SaysSoAndExitsWithItsOwnStatus) {
    ScriptedPool pool;
    pool.set_down(true);
    const StandInService chat("telegram");
    const FixtureRig rig{.settings = "notify: " + chat.item()};
    const Outcome outcome =
        run(rig.command({"mine", "--algo", "ethash", "-P", pool.url(), "--exit-if-unpaid", "1s"}));
    EXPECT_EQ(outcome.exit_code, 3);
    EXPECT_HAS(outcome.err, "the rig has earned nothing for 1 second: ethash has no pool");
    EXPECT_HAS(chat.transcript(), "Adit exits, since the rig has earned nothing for 1 second");

    const Outcome bare =
        run(rig.command({"mine", "--algo", "ethash", "-P", pool.url(), "--exit-if-unpaid", "15"}));
    EXPECT_EQ(bare.exit_code, 2);
    EXPECT_HAS(bare.err, "--exit-if-unpaid: expected a number and a unit");
}

TEST(FullAlertmanager, DeliversTheAlertOfAHotCardWithTheFilesThatShip) {
    const auto shell = [](const std::string& line, std::map<std::string, std::string> files = {}) {
        return Command{.arguments = {"-c", line}, .files = std::move(files), .program = "/bin/sh"};
    };
    if (run(shell("command -v prometheus && command -v prometheus-alertmanager")).exit_code != 0) {
        GTEST_SKIP() << "prometheus and prometheus-alertmanager are not both on the PATH";
    }
    const auto shipped = [](const std::string& name) {
        return read_file(ADIT_SOURCE_DIR "/monitoring/" + name);
    };
    const std::string listening = "msg=\"Listening on\" address=127.0.0.1:";
    const ScriptedPool pool;
    const StandInService chat("discord");
    const Process miner(mine_hot(hot_rig(""), pool));
    const std::string routes =
        boost::replace_all_copy(shipped("alertmanager.yml"), "https://chat.example/your-webhook", chat.url());
    const Process manager(
        shell("exec prometheus-alertmanager --config.file=routes.yml --storage.path=data "
              "--web.listen-address=127.0.0.1:0 --cluster.listen-address=",
              {{"routes.yml", routes}}));
    std::string scrapes = shipped("prometheus.yml");
    boost::replace_all(scrapes, ":4067", ":" + port_after(miner, "http://127.0.0.1:"));
    boost::replace_all(scrapes, ":9093", ":" + port_after(manager, listening));
    const Process server(shell(
        "exec prometheus --config.file=scrapes.yml --storage.tsdb.path=data --web.listen-address=127.0.0.1:0",
        {{"scrapes.yml", scrapes}, {"alerts.yml", shipped("alerts.yml")}}));
    EXPECT_TRUE(hears(chat, " gpu0 is too_hot", 2 * patience));
    EXPECT_HAS(chat.transcript(), "firing: 127.0.0.1:");
}

}  // namespace
}  // namespace adit::test
