// The real program with imaginary cards, watched by hand, by Prometheus and by Chromium.
#include "e2e/checks.hpp"
#include "monitor/watched_rig.hpp"
#include "support/loopback_server.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include <csignal>
#include <list>
#include <sstream>

namespace adit::test {
namespace {

namespace json = boost::json;
namespace fs = std::filesystem;

const fs::path source_folder = ADIT_SOURCE_DIR;

/// As the kernel lists them: "0100007F:0FE3" for 127.0.0.1:4067.
std::vector<std::string> listening_addresses(pid_t process) {
    const fs::path folder = "/proc/" + std::to_string(process);
    std::set<std::string> files;
    std::error_code closed_meanwhile;
    for (const auto& descriptor : fs::directory_iterator(folder / "fd")) {
        files.insert(fs::read_symlink(descriptor, closed_meanwhile));
    }
    std::vector<std::string> addresses;
    std::istringstream table(read_file(folder / "net/tcp") + read_file(folder / "net/tcp6"));
    for (std::string line; std::getline(table, line);) {
        std::istringstream words(line);
        const std::vector<std::string> row(std::istream_iterator<std::string>(words), {});
        if (row.at(3) == "0A" && files.contains("socket:[" + row.at(9) + "]")) {
            addresses.push_back(row[1]);
        }
    }
    return addresses;
}

TEST(WatchedRig, ListensOnlyWhenAskedAndThenOnLoopbackReadOnly) {
    const ScriptedPool pool;
    {
        const Process unwatched(FixtureRig{}.mine(pool.url()));
        ASSERT_TRUE(pool.wait_for_valid_shares(1));
        EXPECT_TRUE(listening_addresses(unwatched.pid()).empty());
    }
    const WatchedRig rig({pool.url()});
    const auto addresses = listening_addresses(rig.miner.pid());
    ASSERT_EQ(addresses.size(), 1U);
    EXPECT_TRUE(addresses[0].starts_with("0100007F:")) << addresses[0];
    EXPECT_EQ(ask(rig.port, "POST /api/v1/devices/gpu0/pause", authorization).status, 403);
    EXPECT_EQ(ask(rig.port, "GET /api/v1/status", "Host: other.example\r\n").status, 403);

    std::list<ApiConnection> nuisances;
    for (int count = 0; count < 100; ++count) {
        nuisances.emplace_back(rig.port).send(count % 2 == 0 ? "GET / HT" : std::string(20'000, '{'));
    }
    EXPECT_TRUE(pool.wait_for_more_valid_shares(3));
    EXPECT_TRUE(rig.shows("/devices/0/state", "mining"));
    EXPECT_TRUE(rig.shows("/devices/1/sensors/core_celsius", 61));
    EXPECT_EQ(call(rig.port, "miner_getstat1").at(7),
              json::string("127.0.0.1:" + std::to_string(pool.port())));
}

TEST(WatchedRig, ObeysTheTokenAndShowsNoSecret) {
    const std::string password = "pool-password";
    const ScriptedPool first;
    const ScriptedPool second;
    const WatchedRig rig(
        {first.url("wallet.rig:" + password), second.url("wallet.rig:" + password)},
        "api: {token: " + api_token + "}\nlog: {level: debug, file: adit.log, format: json}");
    const auto post = [&](const std::string& command) { return rig.post(command).status; };
    ASSERT_TRUE(first.wait_for_valid_shares(1));
    EXPECT_EQ(post("devices/gpu1/pause"), 200);
    EXPECT_TRUE(rig.shows("/devices/1/state", "paused") && rig.shows("/devices/0/state", "mining"));
    EXPECT_EQ(post("devices/gpu1/resume"), 200);
    EXPECT_TRUE(rig.shows("/devices/1/state", "mining"));
    EXPECT_EQ(post("groups/0/pools/1/prefer"), 200);
    EXPECT_TRUE(rig.shows("/groups/0/pools/1/live", true) && second.wait_for_valid_shares(1));
    EXPECT_EQ(post("devices/gpu7/pause"), 400);
    EXPECT_EQ(post("groups/0/pools/2/prefer"), 400);
    EXPECT_EQ(post("groups/1/pools/0/prefer"), 400);
    EXPECT_EQ(post("reload"), 200);
    rig.miner.folder().write("rig.yaml", "api: {token: [" + api_token);
    const Answer broken = ask(rig.port, "POST /api/v1/reload", authorization);
    EXPECT_EQ(broken.status, 400);
    EXPECT_TRUE(second.wait_for_more_valid_shares());

    std::string shown = broken.body + json::serialize(call(rig.port, "miner_getstatdetail"));
    for (const std::string path : {"/", "/api/v1/status", "/metrics", "/healthz"}) {
        shown += ask(rig.port, "GET " + path).body;
    }
    rig.miner.signal(SIGTERM);
    EXPECT_EQ(rig.miner.wait_for_exit(), 0);
    const std::string log = read_file(rig.miner.folder().path() / "adit.log");
    EXPECT_HAS(log, R"("level":"info","message":"by request to the API: /api/v1/reload"})");
    shown += log + rig.miner.out() + rig.miner.err();
    EXPECT_LACKS(shown, password);
    EXPECT_LACKS(shown, api_token);
}

/// Empty if it is not on the PATH.
fs::path find_program(const std::string& name) {
    const std::string line = run({.arguments = {"-c", "command -v " + name}, .program = "/bin/sh"}).out;
    return line.substr(0, line.find('\n'));
}

class FullPrometheus : public testing::Test {
protected:
    void SetUp() override {
        if (prometheus.empty() || promtool.empty()) {
            GTEST_SKIP() << "prometheus and promtool are not both on the PATH";
        }
    }

    std::string output_of(std::vector<std::string> arguments) const {
        const Outcome outcome = run({.arguments = std::move(arguments), .program = promtool});
        EXPECT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
        return outcome.out;
    }

    const fs::path prometheus = find_program("prometheus");
    const fs::path promtool = find_program("promtool");
};

TEST_F(FullPrometheus, PassesTheRulesAndEachFiresForItsFaultAlone) {
    EXPECT_HAS(output_of({"check", "config", source_folder / "monitoring/prometheus.yml"}), "rules found");
    EXPECT_HAS(output_of({"test", "rules", source_folder / "tests/monitor/alerts_test.yml"}), "SUCCESS");
}

TEST_F(FullPrometheus, ScrapesTwoRigsAndAnswersEveryPanelOfTheGrafanaDashboard) {
    const ScriptedPool pool;
    const WatchedRig first({pool.url("wallet.%22%5C%7D:x"), pool.url()});
    const WatchedRig second({pool.url()}, "api: {token: " + api_token + "}");
    ASSERT_EQ(ask(second.port, "POST /api/v1/devices/gpu1/pause", authorization).status, 200);
    ASSERT_TRUE(first.shows("/devices/1/sensors/core_celsius", 61) &&
                first.shows("/devices/0/state", "mining"));
    const Outcome lint = run({.arguments = {"-c", "promtool check metrics < metrics"},
                              .files = {{"metrics", ask(first.port, "GET /metrics").body}},
                              .program = "/bin/sh"});
    EXPECT_EQ(lint.exit_code, 0) << lint.out << lint.err;

    const std::string settings =
        "global: {scrape_interval: 2s}\nscrape_configs: [{job_name: adit, static_configs: [{targets: "
        "['127.0.0.1:" +
        std::to_string(first.port) + "', 'localhost:" + std::to_string(second.port) + "']}]}]";
    const Process server({.arguments = {"--config.file=prometheus.yml", "--storage.tsdb.path=data",
                                        "--web.listen-address=127.0.0.1:0"},
                          .files = {{"prometheus.yml", settings}},
                          .program = prometheus});
    const std::string url =
        "http://127.0.0.1:" + std::to_string(logged_port(server, "msg=\"Listening on\" address=127.0.0.1:"));
    ASSERT_TRUE(server.wait_for_text("Server is ready"));
    const auto has_answer = [&](const std::string& query) {
        return eventually([&] {
            std::this_thread::sleep_for(Duration(200));
            return output_of({"query", "instant", url, query}).find("=>") != std::string::npos;
        });
    };
    EXPECT_TRUE(has_answer("sum(up) == 2 and count(adit_device_hashes_per_second > 0) == 3"));
    EXPECT_TRUE(has_answer(R"(adit_pool_info{worker="\"\\}"})"));
    const json::value dashboard = json::parse(read_file(source_folder / "monitoring/grafana-dashboard.json"));
    for (const json::value& panel : dashboard.at("panels").as_array()) {
        std::string query(panel.at_pointer("/targets/0/expr").as_string());
        for (std::size_t at = 0; (at = query.find("$rig")) != std::string::npos;) {
            query.replace(at, 4, ".*");
        }
        EXPECT_TRUE(has_answer(query)) << query;
    }
}

class FullChromium : public testing::Test {
protected:
    void SetUp() override {
        if (chromium.empty()) {
            GTEST_SKIP() << "chromium is not on the PATH";
        }
    }

    /// The document once its scripts have run, and the browser's console.
    Outcome visit(std::uint16_t port) const {
        std::vector<std::string> arguments{"--headless",
                                           "--disable-gpu",
                                           "--disable-quic",
                                           "--no-first-run",
                                           "--disable-background-networking",
                                           "--disable-component-update",
                                           "--disable-sync",
                                           "--user-data-dir=profile",
                                           "--enable-logging=stderr",
                                           "--virtual-time-budget=2000",
                                           "--dump-dom",
                                           "http://127.0.0.1:" + std::to_string(port) + "/"};
        if (geteuid() == 0) {
            arguments.emplace_back("--no-sandbox");  // it does not start as root otherwise
        }
        return run({.arguments = arguments, .program = chromium});
    }

    const fs::path chromium = find_program("chromium");
};

TEST_F(FullChromium, AnotherPageCanNeitherReadNorDriveTheRigEvenWithItsToken) {
    const ScriptedPool pool;
    const WatchedRig rig({pool.url()}, "api: {token: " + api_token + "}");
    const std::string script = "const api = 'http://127.0.0.1:" + std::to_string(rig.port) +
                               "/api/v1/', headers = {Authorization: 'Bearer " + api_token + R"('};
        Promise.allSettled([fetch(api + 'status'), fetch(api + 'devices/gpu0/pause', {method: 'POST', headers})])
            .then((tries) => { document.title = tries.map((each) => each.status); });)";
    LoopbackServer other_site(Loopback::ipv4, [&](Connection& browser) {
        if (std::string request; browser.read(request)) {
            browser.send("HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<script>" + script + "</script>");
            browser.flush();
        }
    });
    other_site.listen();
    EXPECT_HAS(visit(other_site.port()).out, "<title>rejected,rejected</title>");
    EXPECT_TRUE(rig.shows("/devices/0/state", "mining"));
}

}  // namespace
}  // namespace adit::test
