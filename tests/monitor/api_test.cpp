// The server over real sockets, in front of a rig that is only a snapshot.
#include "console/log.hpp"
#include "e2e/fixture_rig.hpp"
#include "monitor/api/access.hpp"
#include "monitor/api/history.hpp"
#include "monitor/api/server.hpp"
#include "monitor/client.hpp"
#include "monitor/fake_rig.hpp"
#include "monitor/sample_rig.hpp"
#include "net/request_server.hpp"
#include "os/computer.hpp"

#include <gtest/gtest.h>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include <cmath>
#include <list>
#include <random>
#include <sstream>

namespace adit::test {
namespace {

namespace json = boost::json;
using namespace std::chrono_literals;
using Texts = std::vector<std::string>;

const std::string token = "a-token-of-some-length";
const std::string authorized = "Authorization: Bearer " + token + "\r\n";
const std::string ping = "{\"id\":7,\"method\":\"miner_ping\"}\n";
const std::string pong = R"({"id":7,"jsonrpc":"2.0","result":"pong"})";

/// Runs the loop on a thread for as long as it lives.
class Running {
public:
    explicit Running(net::EventLoop& loop) : loop_(loop), thread_([&loop] { loop.run(); }) {}
    ~Running() {
        loop_.post([this] { loop_.stop(); });
    }

private:
    net::EventLoop& loop_;
    std::jthread thread_;
};

struct Served {
    explicit Served(mining::RigStatus state = sample_rig(), const std::string& secret = token)
        : rig(std::move(state)),
          server(loop, {rig_file::Endpoint{"127.0.0.1", 0}, secret, {"shed.example"}}, rig) {
        console::install_log_sink();  // It keeps the events that the status lists.
    }

    net::EventLoop loop;
    FakeRig rig;
    monitor::ApiServer server;
    std::uint16_t port = server.port();
    Running running{loop};
};

std::string at(const json::value& document, std::string_view pointer) {
    return json::serialize(document.at_pointer(pointer));
}

TEST(Api, GivesTheStatusAsJson) {
    const Served served;
    log::warning("gpu1: it hung");
    const json::value status = get_json(served.port, "/api/v1/status?any=query");
    for (
        const auto& [pointer, value] : std::map<std::string, std::string>{
            {"/uptime_seconds", "3725"},
            {"/power_watts", "120"},
            {"/devices/0/hashrate", "60000000"},
            {"/devices/0/verified_hashrate", "59000000"},
            {"/devices/0/hashes_per_joule", "500000"},
            {"/devices/0/sensors/memory_celsius", "80"},
            {"/devices/0/sensors/junction_celsius", "91"},
            {"/devices/0/shares/reject_reasons", R"({"low difficulty":2})"},
            {"/devices/0/build_fraction", "null"},
            {"/devices/2/build_fraction", "5E-1"},
            {"/devices/0/dag_held_fraction", "1"},
            {"/devices/2/dag_held_fraction", "null"},
            {"/devices/1/state", R"("quarantined")"},
            {"/devices/1/last_fault", R"("it hung")"},
            {"/devices/1/sensors/core_celsius", "null"},
            {"/devices/1/trouble",
             R"({"cause":"it hung","next":"Adit tries it again","retry_in_seconds":25,"stops_mining":true})"},
            {"/devices/0/trouble", "null"},
            {"/takes_commands", "true"},
            {"/paused", "null"},
            {"/shares/accepted", "12"},
            {"/groups/0/name", R"("ethash")"},
            {"/groups/0/difficulty_text", R"("4.00 G")"},
            {"/groups/0/network_difficulty", "null"},
            {"/groups/0/shares/best_difficulty", "1210000000000"},
            {"/groups/0/effective", R"({"hashrate":58000000,"margin":6000000,"seconds":3600})"},
            {"/groups/0/pools/0/state", R"("dead")"},
            {"/groups/0/pools/0/retry_in_seconds", "40"},
            {"/groups/0/epoch", "430"},
            {"/groups/0/pools/0/live", "false"},
            {"/groups/0/pools/1/live", "true"},
            {"/events/0/text", R"("gpu1: it hung")"}}) {
        EXPECT_EQ(at(status, pointer), value) << pointer;
    }
    ASSERT_TRUE(
        eventually([&] { return at(get_json(served.port, "/api/v1/history"), "/hashrate") != "{}"; }));
    const json::value history = get_json(served.port, "/api/v1/history");
    EXPECT_EQ(at(history, "/hashrate/gpu0"), "[60000000]");
    EXPECT_EQ(at(history, "/core_celsius"), R"({"gpu0":[64],"gpu1":[null],"gpu2":[null]})");
    EXPECT_EQ(at(history, "/memory_celsius/gpu0"), "[80]");
    EXPECT_EQ(at(history, "/power_watts"), R"({"gpu0":[120],"gpu1":[null],"gpu2":[null]})");
    EXPECT_EQ(at(history, "/effective_hashrate"), R"({"ethash":[58000000]})");
}

TEST(Api, GivesMetricsInBaseUnitsWithEachSeriesOnce) {
    const std::string metrics = ask(Served().port, "GET /metrics").body;
    for (const char* line : {
             "# TYPE adit_device_hashes_total counter",
             R"(adit_device_hashes_per_second{device="gpu0",algorithm="ethash"} 60000000)",
             R"(adit_device_clock_hertz{device="gpu0",algorithm="ethash",part="core"} 1500000000)",
             R"(adit_device_temperature_celsius{device="gpu0",algorithm="ethash",part="junction"} 91)",
             R"(adit_device_dag_held_ratio{device="gpu0",algorithm="ethash"} 1)",
             R"(adit_shares_total{result="stale"} 1)",
             R"(adit_group_effective_hashes_per_second{group="0",algorithm="ethash"} 58000000)",
             R"(place="0",pool="stratum+tcp://pool.example:4444",state="dead"} 1)",
             R"(adit_device_fan_ratio{device="gpu0",algorithm="ethash"} 0.55)",
             R"(adit_device_state{device="gpu1",algorithm="ethash",state="quarantined"} 1)",
             R"(adit_device_state{device="gpu1",algorithm="ethash",state="mining"} 0)",
             R"(place="1",pool="stratum+tcp://pool.example:4444",result="accepted"} 12)",
         }) {
        EXPECT_HAS(metrics, line + std::string("\n"));
    }
    EXPECT_LACKS(metrics, R"(adit_device_power_watts{device="gpu1")");
    std::istringstream lines(metrics);
    std::set<std::string> series;
    for (std::string line; std::getline(lines, line);) {
        EXPECT_TRUE(series.insert(line.substr(0, line.rfind(' '))).second) << line;
    }
}

TEST(Api, IsUnhealthyOnlyWhenEveryCardHasFailed) {
    mining::RigStatus rig = sample_rig();
    const auto health = [&] {
        const Answer answer = ask(Served(rig).port, "GET /healthz");
        return std::to_string(answer.status) + " " + answer.body;
    };
    EXPECT_EQ(health(), "200 degraded\ngpu1: quarantined\n");
    rig.devices.resize(1);
    EXPECT_EQ(health(), "200 ok\n");
    rig.groups[0].live_pool.reset();
    EXPECT_EQ(health(), "200 degraded\nethash: no pool\n");
    rig.devices[0].state = mining::CardState::out_of_memory;
    EXPECT_EQ(health(), "503 failing\ngpu0: out of memory\nethash: no pool\n");
}

TEST(Api, ServesADashboardThatMayLoadNothingFromElsewhere) {
    const Served served;
    for (const std::string path : {"/", "/dashboard.js", "/dashboard.css", "/icon.svg"}) {
        const Answer file = ask(served.port, "GET " + path);
        EXPECT_EQ(file.status, 200);
        EXPECT_HAS(file.head, "Content-Security-Policy: default-src 'none'; script-src 'self';");
        EXPECT_HAS(file.head, "Content-Length: " + std::to_string(file.body.size()) + "\r\n");
        const Answer head = ask(served.port, "HEAD " + path);
        EXPECT_EQ(head.head + head.body, file.head);
    }
    EXPECT_EQ(ask(served.port, "GET /../rig.yaml").status, 404);
    EXPECT_EQ(ask(served.port, "POST /metrics").status, 405);
}

TEST(Api, TextOfAnyBytesStaysText) {
    std::mt19937 random(1);
    const Texts pieces{"\"",   "\\",   "\n",           "\r",   "}",    ",", "\xff",
                       "\xc3", "\xa9", "\xed\xa0\x80", "\033", {'\0'}, "a"};
    const std::size_t usual_lines = count_occurrences(ask(Served().port, "GET /metrics").body, "\n");
    for (int round = 0; round < 20; ++round) {
        std::string text;
        while (text.size() < 12) {
            text += pieces[random() % pieces.size()];
        }
        mining::RigStatus rig = sample_rig();
        mining::PoolStatus& pool = rig.groups[0].pools[1];
        pool.name = pool.host = pool.worker = rig.devices[0].name = rig.devices[0].last_fault = text;
        pool.shares.reject_reasons[text] = 1;
        const Served served(rig);
        // The parser refuses broken UTF-8.
        const json::value name = get_json(served.port, "/api/v1/status").at_pointer("/devices/0/name");
        EXPECT_EQ(call(served.port, "miner_getstatdetail").at_pointer("/devices/0/hardware/name"), name);
        EXPECT_EQ(call(served.port, "miner_getstat1").as_array().size(), 9U);
        // With no control character left, a label is quoted just as a JSON string is.
        const std::string metrics = ask(served.port, "GET /metrics").body;
        EXPECT_HAS(metrics, "name=" + json::serialize(name) + ",pci=");
        EXPECT_EQ(count_occurrences(metrics, "\n"), usual_lines);
    }
}

TEST(Api, ANumberThatIsNotFiniteIsUnknown) {
    mining::RigStatus rig = sample_rig();
    rig.devices[0].hashrate = INFINITY;
    rig.devices[0].sensors.core_celsius = NAN;
    const Served served(rig);
    EXPECT_EQ(at(get_json(served.port, "/api/v1/status"), "/devices/0/hashrate"), "null");
    EXPECT_EQ(at(call(served.port, "miner_getstat1"), "/6"), R"("0;55;0;0;0;0")");
    EXPECT_LACKS(ask(served.port, "GET /metrics").body, " nan\n");
}

TEST(Api, CommandsNeedTheToken) {
    const Served served;
    const Served read_only(sample_rig(), "");
    for (const std::string command : {"devices/gpu0/pause", "devices/gpu0/resume", "devices/gpu0/retry",
                                      "token", "groups/0/pools/1/prefer", "reload"}) {
        const std::string post = "POST /api/v1/" + command;
        for (const std::string& wrong : Texts{"", "Bearer", "Bearer " + token + "x", "Basic " + token, token,
                                              "Bearer " + token.substr(0, token.size() - 1)}) {
            EXPECT_EQ(ask(served.port, post, "Authorization: " + wrong + "\r\n").status, 401) << wrong;
            EXPECT_EQ(ask(read_only.port, post, "Authorization: " + wrong + "\r\n").status, 403) << wrong;
        }
        EXPECT_EQ(ask(served.port, post).status, 401);
        EXPECT_EQ(ask(served.port, "GET /api/v1/" + command, authorized).status, 405);
        EXPECT_EQ(ask(served.port, post, authorized).status, 200);
    }
    EXPECT_EQ(ask(served.port, "POST /api/v1/devices/gpu9/pause", authorized).body, "no such device\n");
    EXPECT_EQ(ask(served.port, "POST /api/v1/groups/0/pools/-1/prefer", authorized).status, 400);
    EXPECT_EQ(ask(served.port, "POST /api/v1/devices/gpu0/pause/more", authorized).status, 404);
    EXPECT_EQ(served.rig.commands(), (Texts{"pause", "resume", "retry gpu0", "0 1", "reload"}));
    EXPECT_EQ(read_only.rig.commands(), Texts{});
}

TEST(Api, AnswersToAddressesAndItsOwnNamesOnly) {
    const Served served;
    const auto status_for = [&](const std::string& host) {
        return ask(served.port, "GET /metrics", "Host: " + host + "\r\n").status;
    };
    for (const std::string& host : Texts{"192.0.2.7:4067", "[::1]:4067", "[::1]", "LocalHost", "localhost.:1",
                                         "shed.example:4067", os::host_name() + ":4067"}) {
        EXPECT_EQ(status_for(host), 200) << host;
    }
    for (const std::string& host :
         Texts{"", "other.example", "127.0.0.1.other.example", "localhost.example:80",
               os::host_name() + ".other.example", "[other.example]", "[::1%other.example]", "[127.0.0.1]",
               "localhost\r\nHost: other.example"}) {
        EXPECT_EQ(status_for(host), 403) << host;
    }
    EXPECT_EQ(send_whole(served.port, "GET /healthz HTTP/1.0\r\n\r\n").status, 200);

    const monitor::AccessPolicy access("", "Rig1.farm.example", {});
    for (const char* host : {"rig1", "rig1.local", "rig1.lan", "rig1.farm.example"}) {
        EXPECT_FALSE(access.refuse_reading({"GET", "/", {{"host", host}}})) << host;
    }
}

TEST(Api, OtherPagesCanNeitherReadNorDriveIt) {
    const Served served;
    for (const std::string header :
         {"Origin: http://other.example", "Origin: null", "Origin: http://127.0.0.1:1",
          "Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site"}) {
        for (const char* request :
             {"GET /api/v1/status", "GET /", "POST /api/v1/reload", "OPTIONS /api/v1/reload"}) {
            const Answer answer = ask(served.port, request, authorized + header + "\r\n");
            EXPECT_EQ(answer.status, 403) << request << " " << header;
            EXPECT_LACKS(answer.head, "Access-Control");
        }
    }
    EXPECT_EQ(served.rig.commands(), Texts{});
    EXPECT_EQ(ask(served.port, "GET /metrics", "Host: localhost:9\r\nOrigin: http://localhost:9\r\n").status,
              200);
    EXPECT_EQ(ask(served.port, "GET /", "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document\r\n").status,
              200);
}

TEST(Api, ALineInsideOrAfterAnHttpRequestIsNotACall) {
    const Served served;
    for (const std::string& start :
         Texts{"POST / HTTP/1.1\r\nContent-Length: " + std::to_string(ping.size()) + "\r\n\r\n",
               "GET /healthz HTTP/1.1\r\n\r\n", "nonsense\r\n\r\n"}) {
        const Answer answer = send_whole(served.port, start + ping);
        EXPECT_NE(answer.status, 0);
        EXPECT_LACKS(answer.body, "pong");
    }
}

TEST(Api, SpeaksEthminersDialect) {
    const Served served;
    EXPECT_EQ(
        call(served.port, "miner_getstat1"),
        json::parse(R"(["adit-)" ADIT_VERSION R"(", "62", "60000;12;2", "60000;0;0", "0;0;0", "off;off;off",
                              "64;55;0;0;0;0", "pool.example:4444", "4;3;0;0"])"));
    const json::value detail = call(served.port, "miner_getstatdetail");
    EXPECT_EQ(detail.at_pointer("/devices/0"), json::parse(R"({"_index": 0, "_mode": "cuda",
        "hardware": {"name": "Imaginary Card 9000", "pci": "01:00.0", "sensors": [64, 55, 120], "type": "GPU"},
        "mining": {"hashrate": "0x03938700", "shares": [12, 2, 0, 7], "paused": false, "pause_reason": null}})"));
    EXPECT_EQ(at(detail, "/devices/1/mining/pause_reason"), R"("quarantined")");
    EXPECT_EQ(detail.at("mining"), json::parse(R"({"hashrate": "0x03938700", "shares": [12, 2, 4, 7],
        "difficulty": 4000000000, "epoch": 430, "epoch_changes": 2})"));
    EXPECT_EQ(at(detail, "/connection"),
              R"({"connected":true,"switches":3,"uri":"stratum+tcp://pool.example:4444"})");

    const ApiConnection tool(served.port);
    tool.send(ping + "{\"id\":\"a\",\"method\":\"miner_restart\"}\r\n" + ping.substr(0, ping.size() - 1));
    tool.finish_sending();
    EXPECT_EQ(tool.read_line(), pong);
    EXPECT_HAS(tool.read_line(), R"({"id":"a","jsonrpc":"2.0","error":{"code":-32601)");
    EXPECT_EQ(tool.read_to_end(), pong + "\n");
}

TEST(Api, RefusesWhatIsMalformedOrTooLong) {
    const Served served;
    const std::string filler(9000, 'a');
    EXPECT_EQ(ask(served.port, "GET /" + filler).status, 431);
    EXPECT_EQ(ask(served.port, "POST /", "Content-Length: 1000000000\r\n").status, 413);
    EXPECT_EQ(
        send_whole(served.port, "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1;" + filler).status,
        413);
    EXPECT_EQ(send_whole(served.port, "{" + filler).body, "");
    for (const std::string& line : Texts{"{broken", "[1]", R"({"method":1})", std::string(5000, '[')}) {
        const std::string answer = send_whole(served.port, (line + "\n").append(ping)).body;
        EXPECT_HAS(answer, R"("error":{"code":-32)");
        EXPECT_LACKS(answer, "pong");
    }
    EXPECT_EQ(call(served.port, "miner_ping"), "pong");
}

TEST(Api, SaysWhyItCannotListen) {
    const Served first;
    net::EventLoop loop;
    FakeRig rig(sample_rig());
    try {
        const monitor::ApiServer second(loop, {rig_file::Endpoint{"127.0.0.1", first.port}}, rig);
        FAIL() << "two servers listen on one port";
    } catch (const std::runtime_error& error) {
        EXPECT_EQ(error.what(),
                  fmt::format("cannot listen on 127.0.0.1:{}: Address already in use", first.port));
    }
}

struct EchoServer {
    explicit EchoServer(net::ServerLimits limits)
        : server(loop, "127.0.0.1", 0,
                 {[](const net::HttpRequest& request, const auto& respond) { respond({200, request.path}); },
                  [](std::string_view line) { return net::LineReply{std::string(line)}; }},
                 limits) {}

    net::EventLoop loop;
    net::RequestServer server;
    std::uint16_t port = server.port();
    Running running{loop};
};

TEST(RequestServer, DropsClientsThatTakeTooLong) {
    const EchoServer echo({.request_time = 50ms});
    for (const char* start : {"", "GET / HTTP/1.1\r\nHo", "{"}) {
        EXPECT_EQ(send_whole(echo.port, start).body, "");
    }
    EXPECT_EQ(send_whole(EchoServer({.request_time = 1h, .idle_time = 50ms}).port, "{}\n").body, "{}\n");
}

TEST(RequestServer, SilentClientsMakeRoomForANewOne) {
    const EchoServer echo({.connections = 4, .request_time = 1h, .idle_time = 2h});
    const ApiConnection tool(echo.port);
    tool.send("{1}\n");
    ASSERT_EQ(tool.read_line(), "{1}");
    std::list<ApiConnection> silent;
    for (int count = 0; count < 10; ++count) {
        silent.emplace_back(echo.port).send("GET /slow");
    }
    EXPECT_EQ(ask(echo.port, "GET /quick").body, "/quick");
    EXPECT_EQ(silent.front().read_to_end(), "");
    silent.back().send(" HTTP/1.1\r\n\r\n");
    EXPECT_HAS(silent.back().read_to_end(), "/slow");
    tool.send("{2}\n");
    EXPECT_EQ(tool.read_line(), "{2}");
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

}  // namespace
}  // namespace adit::test
