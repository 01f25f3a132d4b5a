// Who is paid, and what stays secret, from the command line and the rig file to the pool.
#include "e2e/fixture_rig.hpp"
#include "pools/harness.hpp"
#include "support/loopback_server.hpp"

#include <csignal>
#include <regex>

namespace adit::test {
namespace {

const std::string address = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed";

Outcome run_with_rig(std::vector<std::string> arguments, const std::string& rig) {
    arguments.emplace_back("rig.yaml");
    return run(
        {.arguments = std::move(arguments), .environment = {{"EMPTY", ""}}, .files = {{"rig.yaml", rig}}});
}

void expect_usage_error(const Outcome& outcome, const std::string& words) {
    EXPECT_EQ(outcome.exit_code, 2) << words;
    EXPECT_HAS(outcome.err, words);
    EXPECT_LACKS(outcome.out + outcome.err, "hunter2");
}

TEST(Logins, ThatPayNobodyAreRefusedWhereverTheyAreGiven) {
    const ScriptedPool pool;
    for (const auto& [login, remedy] : std::vector<std::pair<std::string, std::string>>{
             {"", "write user: \"\""},
             {".rig1:hunter2", "has no login"},
             {"WALLET.rig1:hunter2", "put your own wallet"},
             {"0x00000000000000000000000000000000000000ab", "put your own wallet"},
             {address.substr(0, 41), "copy it again"},
             {address.substr(0, 41) + "D", "EIP-55"},
             {"RTkQ4xjLkmC5gkqRH5HU57e7BpM6SBQE84", "fails its checksum"},
             {"wallet.rig1:a:hunter2", "as %3a"}}) {
        const std::string url = pool.url(login);
        expect_usage_error(run({{"mine", "--algo", "ethash", "-P", pool.url(), "-P", url}}), remedy);
        expect_usage_error(run_with_rig({"mine", "-c"}, "algorithm: ethash\npools: ['" + url + "']"), remedy);
        const Outcome checked =
            run_with_rig({"config", "check"}, "devices:\n- pools:\n  - {url: '" + url + "'}");
        expect_usage_error(checked, remedy);
        EXPECT_HAS(checked.err, "rig.yaml:3: devices[0].pools[0]");
    }
    expect_usage_error(
        run_with_rig({"config", "check"}, "pools:\n- url: " + pool.url("") + "\n  user: ${EMPTY}"),
        "rig.yaml:3: pools[0].user: is empty");
    EXPECT_EQ(pool.record().connections, 0U);
}

TEST(Logins, InTheExamplesFailUntilTheWalletIsFilledIn) {
    for (const std::string name : {"failover", "minimal", "mixed-cards", "unattended"}) {
        std::string rig = read_file(ADIT_SOURCE_DIR "/config/" + name + ".yaml");
        // Not every build has the GPU plugins that some rules name.
        rig = std::regex_replace(rig, std::regex("backend: (cuda|opencl)"), "backend: cpu");
        rig = std::regex_replace(rig, std::regex("dataset_chunks"), "threads");
        EXPECT_EQ(run_with_rig({"plugin", "list", "-c"}, rig).exit_code, 0) << "it uses no pool";
        for (auto at = rig.find("WALLET"); at != std::string::npos; at = rig.find("WALLET")) {
            expect_usage_error(run_with_rig({"config", "check"}, rig), "placeholder");
            rig.replace(at, 6, address);
        }
        const Outcome filled_in = run_with_rig({"config", "check"}, rig);
        EXPECT_EQ(filled_in.exit_code, 0) << filled_in.err;
        EXPECT_HAS(filled_in.out, address);
    }
}

TEST(Logins, OnTheCommandLineReplaceTheFilesPlaceholder) {
    const ScriptedPool pool;
    Command command = mine_on_fixture_command(pool_entry(pool.url("WALLET")));
    command.arguments.insert(command.arguments.end(), {"-P", pool.url(address)});
    const Process miner(command);
    ASSERT_TRUE(pool.wait_for_valid_shares(1));
    EXPECT_EQ(pool.record().logins.at(0).user, address);
}

TEST(Logins, MayBeEmptyIfTheFileSaysSoAndAreCheckedOnReload) {
    const ScriptedPool pool;
    const Process miner(mine_on_fixture_command(pool_entry(pool.url(""), {{"user", "''"}})));
    ASSERT_TRUE(miner.wait_for_text("share accepted"));
    EXPECT_EQ(pool.record().logins.at(0), Login{});

    miner.folder().write("rig.yaml",
                         mine_on_fixture_command(pool_entry(pool.url("WALLET"))).files.at("rig.yaml"));
    miner.signal(SIGHUP);
    ASSERT_TRUE(miner.wait_for_text("placeholder"));
    EXPECT_TRUE(pool.wait_for_more_valid_shares());
    EXPECT_EQ(pool.record().logins.size(), 1U);
}

TEST(Logins, ReachThePoolWholeAndAreLogged) {
    const std::vector<std::array<std::string, 3>> cases{
        {"ETC:" + address + ".rig1#abcd-1234", "", "ETC:" + address + ".rig1#abcd-1234"},
        {"me%40mail.example", "", "me@mail.example"},
        {address + ".rig1/me%40mail.example", "", address + ".rig1/me@mail.example"},
        {"solo:" + address, "/#xnsub", "solo:" + address}};
    std::deque<ScriptedPool> pools;
    std::string entries;
    for (const auto& [written, ending, sent] : cases) {
        const ScriptedPool& pool = pools.emplace_back(PoolOptions{.dialect = Dialect::eth_proxy});
        entries += pool_entry(pool.url(written) + ending, {{"password", "hunter2"}});
    }
    visit_each(pools, mine_on_fixture_command(entries), [&](std::size_t place, const Process& miner) {
        EXPECT_EQ(pools[place].record().logins.at(0), (Login{cases[place][2], "", "hunter2"}));
        EXPECT_TRUE(miner.wait_for_text(pools[place].url("") + ": logged in as " + cases[place][2] + "\n"));
        EXPECT_LACKS(miner.err(), "hunter2");
    });
}

TEST(Secrets, StayOutOfUsageErrors) {
    const std::string url = "https://node.example/v3/hunter2";
    for (const auto& [arguments, named] : std::vector<std::pair<std::vector<std::string>, std::string>>{
             {{"bench", "-p", "hunter2"}, "option -p was not expected"},
             {{"bench", "-phunter2"}, "option -p was"},
             {{"-p", "hunter2", "mine"}, "comes before its flags"},
             {{"mine", "--api-password", "hunter2"}, "--api-password: the API is"},
             {{"mine", "--api-password=hunter2"}, "--api-password: the API is"},
             {{"mine", "--api-password", "--hunter2"}, "--api-password: the API is"},
             {{"mine", "--algo", "ethash", "hunter2"}, "argument 4 was"},
             {{"mine", url}, "follows -o"},
             {{"mine", "--", url}, "follows -o"},
             {{url}, "follows -o"},
             {{"-u", url}, "--user: takes no URL"},
             {{"bench", "-P", url}, "option -P was"},
             {{"mine", "--algo", url}, "--algo: takes no URL"},
             {{"mine", "-c", "me:hunter2@pool.example:1"}, "--config: takes no URL"},
             {{"mine", "--verbose=" + url}, "--verbose: takes no URL"},
             {{"bench", "--device-option", url + "?a=b"}, "--device-option: takes no URL"},
             {{"config", "check", url}, "takes no URL"},
             {{"plugin", "check", "a.so", "--deadline", url}, "--deadline: takes no URL"}}) {
        expect_usage_error(run({arguments}), named);
    }
}

TEST(Secrets, StayOutOfTheLogWhenANodeEchoesTheRequest) {
    LoopbackServer node(Loopback::ipv4, [](Connection& connection) {
        std::string request;
        while (!request.ends_with('}') && connection.read(request)) {
        }
        request.erase(std::min(request.find("\r\n\r\n"), request.size()));
        std::ranges::replace_if(request, [](char c) { return c < ' '; }, ' ');
        connection.send("HTTP/1.0 401 No\r\n\r\n{\"error\":\"" + request + "\"}");
        connection.flush();
    });
    node.listen();
    const Process miner(mine_on_fixture_command(pool_entry(
        "http://me:hunter2@127.0.0.1:" + std::to_string(node.port()) + "/v3/0ur-k3y?id=0ur-t0ken")));
    ASSERT_TRUE(miner.wait_for_text("Authorization: Basic ***"));
    EXPECT_HAS(miner.err(), "POST *** HTTP/1.1");
    for (const char* secret : {"0ur-", "hunter2", "bWU6aHVudGVyMg"}) {
        EXPECT_LACKS(miner.err(), secret);
    }
}

}  // namespace
}  // namespace adit::test
