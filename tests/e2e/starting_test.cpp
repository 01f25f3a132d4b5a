// An owner's first hour: the flags of other miners, `init`, `doctor`, `algorithms` and help.
#include "algorithms/algorithm.hpp"
#include "e2e/checks.hpp"
#include "e2e/fixture_rig.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include <algorithm>
#include <iterator>
#include <sstream>

namespace adit::test {
namespace {

namespace fs = std::filesystem;
namespace json = boost::json;
using Words = std::vector<std::string>;

Words words_of(const std::string& line) {
    std::istringstream stream(line);
    return {std::istream_iterator<std::string>(stream), {}};
}

std::string address_of(const ScriptedPool& pool) {
    return "127.0.0.1:" + std::to_string(pool.port());
}

std::size_t lines_in(const std::string& text) {
    return count_occurrences(text, "\n");
}

TEST(FamiliarFlags, MineInTheStyleOfEachMiner) {
    struct Case {
        std::string before_address;
        std::string after_address;
        PoolOptions pool;
        Login login;
    };
    const algorithms::Algorithm etchash("etchash");
    for (const Case& each :
         std::vector<Case>{{"-a ethash -o stratum+tcp://", " -u me -p x -w rig1", {}, {"me.rig1", "", "x"}},
                           {"--algo ETCHASH --pool ",
                            " --user me.rig1 --ethstratum ETHPROXY --tls off",
                            {.dialect = Dialect::eth_proxy, .algorithm = etchash},
                            {"me.rig1", "", ""}},
                           {"mine --algorithm ETC --url ethproxy+tcp://",
                            " --username me --worker rig1 --no-tui",
                            {.dialect = Dialect::eth_proxy, .algorithm = etchash},
                            {"me", "rig1", ""}},
                           {"--no-cpu --cuda --coin=ethw --url=nicehash+tcp://",
                            "/#xnsub --user=BTC:a%41`b.rig1/me@mail.example --pass=c://d@e -k",
                            {},
                            {"BTC:a%41`b.rig1/me@mail.example", "", "c://d@e"}}}) {
        const ScriptedPool pool(each.pool);
        const Process miner(FixtureRig{}.command(
            words_of(each.before_address + address_of(pool) + each.after_address + " --log-file my.log")));
        ASSERT_TRUE(pool.wait_for_valid_shares(1)) << each.before_address;
        EXPECT_EQ(pool.record().logins.back(), each.login);
        EXPECT_TRUE(fs::exists(miner.folder().path() / "my.log"));
    }
}

/// Each pool that the flags give, as its url, user, worker and whether it has a password.
std::string pools_of(const std::string& flags, const std::string& rig_file = "algorithm: ethash") {
    const Outcome checked =
        run({.arguments = words_of("config check -c rig.yaml " + flags), .files = {{"rig.yaml", rig_file}}});
    std::string found;
    const Words words = words_of(checked.out);
    for (std::size_t at = 0; at + 1 < words.size(); ++at) {
        const std::string& key = words[at];
        found += key == "url:" ? " | " + words[at + 1] : key == "password:" ? " password" : "";
        found += key == "user:" || key == "worker:" ? " " + words[at + 1] : "";
    }
    return checked.exit_code == 0 ? found.substr(3) : checked.err;
}

TEST(FamiliarFlags, GiveEachPoolItsLoginAndAPasswordToNoOtherAccount) {
    EXPECT_EQ(pools_of("-o a:1 -u me -p s -o b:2 -u you"), "stratum://a:1 me password | stratum://b:2 you");
    EXPECT_EQ(pools_of("-u me -o a:1 -u you -p s -o b:2"), "stratum://a:1 me | stratum://b:2 you password");
    EXPECT_EQ(pools_of("-o a:1 -o b:2 --tls -u me -w r"), "stratum://a:1 me r | stratums://b:2 me r");
    EXPECT_EQ(pools_of("-o a:1 -u me -p s -P stratum://you@b:2"),
              "stratum://a:1 me password | stratum://b:2 you");
    EXPECT_EQ(pools_of("-o a:1 -u me.r -w r"), "stratum://a:1 me.r");
    EXPECT_EQ(pools_of("-u me -w r", "pools: [{url: 'a:1', user: WALLET, worker: old}]"),
              "stratum://a:1 me r");
    EXPECT_HAS(pools_of("-o a:1 -u me -u you"), "-u is given twice");
    EXPECT_HAS(pools_of("-o stratum://me@a:1 -u you"), "different logins");
    EXPECT_HAS(pools_of("-o a:1 -u WALLET"), "placeholder");
}

TEST(FamiliarFlags, ThatAditLacksGetOneLineThatSaysWhatToUse) {
    const std::string start = "-a ethash -o 127.0.0.1:1 -u me -p hunter2 ";
    for (const auto& [line, advice] : std::vector<std::pair<std::string, std::string>>{
             {start + "--dual-algo blake3 --url2 stratum+tcp://a:1 --pass2 hunter2",
              "one algorithm at a time"},
             {start + "--api-bind-http 127.0.0.1:4067", "use --api-bind"},
             {start + "--clk_core_mhz=1200,,1100", "--clk_core_mhz: use --core-clock"},
             {start + "-i 20", "--throttle"},
             {start + "--temp-limit tc[60-70]", "pause_at"},
             {start + "--wroker rig1", "did you mean --worker?"},
             {start + "-v 2", "-v takes no level"},
             {start + "--work-timeout 60", "`timeouts`"},
             {"config check -a ERG -o http://127.0.0.1:1", "http://127.0.0.1:1: "},
             {start + "-l 30", "-l names a log file"},
             {start + "--coin RVN", "RVN is mined with kawpow"},
             {start + "-d 2,3 --pl 100,120", "write _ for each card"},
             {start + "-d 0;1", "-d takes the numbers"},
             {"-a ethash+zil -o 127.0.0.1:1 -u me", "name only the first"},
             {"-a ETCHASH -p 127.0.0.1:1 -u me", "-p is the password"},
             {"-c ETC --pool 127.0.0.1:1 -u me", "write -a ETC"},
             {"--list-devices", "adit devices"},
             {"-a ETC devices", "the command comes before"},
             {"docter", "did you mean doctor?"}}) {
        const Outcome outcome = run({words_of(line)});
        EXPECT_EQ(outcome.exit_code, 2) << line;
        EXPECT_HAS(outcome.err, advice);
        EXPECT_EQ(lines_in(outcome.err), 1U) << outcome.err;
        EXPECT_LACKS(outcome.err, "hunter2");
    }
    EXPECT_EQ(lines_in(run({words_of(start + "--lhr-tune 70 --mt 3")}).err), 2U);
}

TEST(FamiliarFlags, ForClocksAndFansTakeEachMinersWayToLeaveACardAlone) {
    const Outcome checked = run({words_of(
        "config check -a ETC -o a:1 -u me --nocolor on --lock-cclock 0,X,1300 --fan X,tm:95[30-90]")});
    EXPECT_EQ(count_occurrences(checked.out, "core_clock"), 1U) << checked.err;
    for (const char* part : {"core_clock: 1300MHz", "fan: auto", "memory_target: 95", "max: 90%"}) {
        EXPECT_HAS(checked.out, part);
    }
}

TEST(DeviceList, ChoosesByTheNumbersAndAddressesThatDevicesShows) {
    const FixtureRig rig{
        .native_cards = card_addresses(4),
        .rules =
            "- {match: {pci: ['12:00.0', '13:00.0']}, algorithm: ETC, pools: 'stratum://me:hunter2@b:2'}\n",
        .settings = "algorithm: ethash\npools: ['a:1', 'c:3']"};
    const auto work_with = [&](const std::string& list) {
        const Outcome outcome = run(rig.command({"devices", "--json", "--backend", "native", "-d", list}));
        const json::value parsed = json::parse(outcome.out);
        std::string work;
        for (const json::value& card : parsed.at("devices").as_array()) {
            if (card.at("mines") == true) {
                work += json::serialize(json::array{card.at("label"), card.at("pools")});
            }
        }
        return work;
    };
    EXPECT_EQ(work_with("1"), R"(["gpu1",["stratum://a:1","stratum://c:3"]])");
    EXPECT_EQ(work_with("13:00.0, gpu0"),
              R"(["gpu0",["stratum://a:1","stratum://c:3"]]["gpu3",["stratum://b:2"]])");
    EXPECT_HAS(run(rig.command({"devices", "-d", "0,77"})).err, "-d names gpu77, and there is no such card");
}

TEST(Help, HasAnExampleForEveryCommand) {
    std::vector<Words> commands{{}};
    for (std::size_t next = 0; next < commands.size(); ++next) {
        Words arguments = commands[next];
        arguments.insert(arguments.begin(), "help");
        const Outcome helped = run({arguments});
        EXPECT_EQ(helped.exit_code, 0);
        EXPECT_HAS(helped.out, "Example: adit " + (next == 0 ? "-a" : commands[next].front()));
        std::istringstream lines(
            helped.out.substr(std::min(helped.out.find("Subcommands:"), helped.out.size())));
        for (std::string line; std::getline(lines, line);) {
            if (line.starts_with("  ") && line[2] != ' ') {
                commands.push_back(commands[next]);
                commands.back().push_back(words_of(line).front());
            }
        }
    }
    EXPECT_GT(commands.size(), 15U);
}

TEST(Algorithms, ListsEachWithTheDagThatBenchUsesForItsCoin) {
    const json::value listed = json::parse(run({{"algorithms", "--json"}}).out);
    ASSERT_EQ(listed.at("algorithms").as_array().size(), algorithms::table().size());
    const json::value& coin = listed.at_pointer("/algorithms/1/coins/0");
    EXPECT_EQ(coin.at("ticker"), "ETC");
    EXPECT_GT(coin.at("dag_bytes").as_int64(), std::int64_t{4} << 30);
    const json::value probed =
        json::parse(run(FixtureRig{}.command({"probe", "-a", "etc", "--json", "--backend", "native"})).out);
    EXPECT_EQ(probed.at("dataset_bytes"), coin.at("dag_bytes"));
}

/// Runs `adit init` with these lines as its input, and then prints the file's mode and its settings.
Outcome init_with(const std::string& answers, const Words& flags) {
    Command command{
        .arguments =
            {"-c",
             R"("$0" init "$@" <answers && stat -c %a rig.yaml && cat rig.yaml && "$0" config check rig.yaml)",
             adit_binary()},
        .environment = {{"native_cards", card_addresses(1)}},
        .files = {{"answers", answers}},
        .program = "/bin/bash"};
    command.arguments.insert(command.arguments.end(), flags.begin(), flags.end());
    return run(command);
}

TEST(Init, AsksAgainAfterEachMistakeAndTriesTheLogin) {
    ScriptedPool refusing;
    refusing.refuse_logins("no such account");
    const ScriptedPool pool;
    const Outcome outcome = init_with(
        "bitcoin\nethw\nnowhere\n" + refusing.url("") + "\nWALLET\nme\ny\n" + pool.url("") + "\nme.rig1\n",
        {"--plugin-dir", fixture_folder("working"), "--backend", "native"});
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    for (const char* part : {"'bitcoin' is not one of", "the ETHW DAG", "has no port", "placeholder",
                             "no such account", "took the login", "algorithm: ethash", "user: me.rig1\n"}) {
        EXPECT_HAS(outcome.out, part);
    }
    EXPECT_EQ(pool.record().logins.at(0).user, "me.rig1");
    EXPECT_HAS(init_with("ETC\n", {"--backend", "cpu"}).err, "nothing was written");
}

TEST(Init, WithFlagsAsksNothingAndConnectsNowhere) {
    const ScriptedPool pool;
    const Outcome outcome =
        init_with("", {"-a", "RVN", "-o", address_of(pool), "-u", "a: \"${b}\" #c", "-p", "hunter2"});
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    EXPECT_HAS(outcome.out, "\n600\n");
    EXPECT_EQ(count_occurrences(outcome.out, R"(user: "a: \"$${b}\" #c")"), 2U) << outcome.out;
    EXPECT_EQ(pool.record().connections, 0U);
}

TEST(Init, NeverOverwritesAFile) {
    const Process again({.arguments = words_of("init -a RVN -o a:1 -u me"), .files = {{"rig.yaml", "mine"}}});
    EXPECT_EQ(again.wait_for_exit(), 2);
    EXPECT_EQ(read_file(again.folder().path() / "rig.yaml"), "mine");
}

TEST(Doctor, GivesARemedyForEachFindingAndNoSecret) {
    const FixtureRig rig{.native_cards = "0000:01:00.0 0000:02:00.0!",
                         .settings =
                             "algorithm: ethash\npools: ['stratum://my-account.rig1:hunter2@a:1/hunter2']\n"
                             "healing: {command: [no-such-program, hunter2]}"};
    Command command = rig.command({"doctor", "--json"});
    command.environment["ADIT_CONTROL_ROOT"] = "root";
    command.files["root/sys/bus/pci/devices/0000:7f:00.0/class"] = "0x030000";
    command.files["root/sys/bus/pci/devices/0000:7f:00.0/vendor"] = "0x10de";
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.exit_code, 1);
    for (const char* part : {"NVIDIA card at 0000:7f:00.0, which has no driver", "no kernel for imaginary_9",
                             "no-such-program is not a program", "ethash for stratum://a:1"}) {
        EXPECT_HAS(outcome.out, part);
    }
    const json::value report = json::parse(outcome.out);
    for (const json::value& finding : report.at("findings").as_array()) {
        EXPECT_EQ(finding.at("level") == "ok", finding.at("remedy").is_null()) << finding;
    }
    EXPECT_LACKS(outcome.out + outcome.err, "hunter2");
    EXPECT_LACKS(outcome.out + outcome.err, "my-account");

    command.files["rig.yaml"] = "wallet: my-account";
    const Outcome mistaken = run(command);
    EXPECT_HAS(mistaken.out, "write 'user' in a pool");
    EXPECT_HAS(mistaken.out, "which has no driver");
}

TEST(ConfigCheck, RefusesAHealingCommandThatCannotRun) {
    const auto check = [](const std::string& program) {
        return run({.arguments = {"config", "check", "-c", "rig.yaml"},
                    .files = {{"rig.yaml", "healing: {command: [" + program + "]}"}}});
    };
    EXPECT_EQ(check("sh").exit_code, 0);
    EXPECT_EQ(check("no-such-program").exit_code, 2);
    EXPECT_HAS(check("./rig.yaml").err, "rig.yaml is not a program that can be run here");
}

}  // namespace
}  // namespace adit::test
