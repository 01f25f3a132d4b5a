#include "base/hash.hpp"
#include "rig_file/document.hpp"
#include "rig_file/nearest.hpp"
#include "unit/rig_file/rig_text.hpp"

#include <gtest/gtest.h>
#include <sys/utsname.h>

#include <random>

namespace adit::test {
namespace {

using namespace std::chrono_literals;
using testing::IsNotSubstring;
using testing::IsSubstring;

const std::string a_pool = "pools:\n  - url: stratum+tls://pool.example:1\n";
const std::string digest(64, 'a');

const std::string whole_rig = R"(algorithm: etchash-mordor
pools:
  - url: stratum2+tls://pool.example:5555/mail
    user: 0x00000000000000000000000000000000000000aB
    worker: 007
    password: hunter2
    fingerprint: )" + digest + R"(
    proxy: socks5://first.last:hunter2@[::1]:1080
    redirect_hosts: [Other.Example, "[::1]"]
    timeouts: {connect: 1.5s, response: 250ms, no_work: 2h}
    poll_interval: 1 sec
    retry_delay: 10ms
    return_interval: never
    report_hashrate: no
  - stratum://me.rig:hunter2@second.example:1
devices:
  - match: {vendor: amd, name: "*RX*", pci: "03:00.0", uuid: abc, backend: hip}
    enabled: false
    backend: OpenCL
    options: {dataset_chunks: 2}
  - algorithm: ethash
    pools: [{url: "http://node.example"}]
plugin_dirs: [/opt/plugins]
log:
  level: debug
  status_interval: 3s
  file: /var/log/adit.log
  format: json
  max_size: 1.5 MB
  max_files: 2
stagger_builds: true
light_cache_limit: 0
thermal: {resume_at: 60.5, pause_at: 75C, memory_pause_at: 100, junction_pause_at: Auto, junction_resume_at: 88}
healing:
  hang_timeout: 5s
  quarantine_time: 1h
  command: [/bin/alert, --key=hunter2, '']
api:
  bind: "[::1]:0"
  token: hunter2-hunter2-
  hosts: [Rig.Example]
)";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string repeated(const std::string& text, std::size_t times) {
    return replaced(std::string(times, '@'), "@", text);
}

pools::PoolSettings pool_with(const std::string& line) {
    return load_rig_text(a_pool + "    " + line + "\n").pools.at(0);
}

std::string pool_mistake(const std::string& line) {
    return mistake_in(a_pool + "    " + line + "\n");
}

TEST(RigFile, ReadsEveryPoolKey) {
    const rig_file::Settings rig = load_rig_text(whole_rig);
    ASSERT_EQ(rig.pools.size(), 2U);
    const pools::PoolSettings expected{.url = {.scheme = "stratum2+tls",
                                               .protocol = pools::Protocol::ethereum_stratum_1,
                                               .tls = true,
                                               .user = "0x00000000000000000000000000000000000000aB",
                                               .worker = "007",
                                               .password = "hunter2",
                                               .host = "pool.example",
                                               .port = 5555,
                                               .path = "/mail"},
                                       .fingerprint = parse_hash(digest),
                                       .proxy = net::Socks5Proxy{"::1", 1080, "first.last", "hunter2"},
                                       .redirect_hosts = {"other.example", "::1"},
                                       .timeouts = {1500ms, 250ms, 2h},
                                       .poll_interval = 1s,
                                       .retry_delay = 10ms,
                                       .return_interval = 0s,
                                       .report_hashrate = false};
    EXPECT_TRUE(rig.pools[0] == expected) << describe(rig);
    EXPECT_TRUE(rig.pools[1] ==
                pools::PoolSettings{pools::parse_pool_url("stratum://me.rig:hunter2@second.example:1")});
}

TEST(RigFile, ReadsRulesAndTheRest) {
    const rig_file::Settings rig = load_rig_text(whole_rig);
    EXPECT_EQ(rig.algorithm, algorithms::Algorithm("etchash-mordor"));
    EXPECT_EQ(rig.plugin_dirs, std::vector<std::filesystem::path>{"/opt/plugins"});
    EXPECT_EQ(rig.log_level, log::Level::debug);
    EXPECT_EQ(rig.status_interval, 3s);
    ASSERT_EQ(rig.devices.size(), 2U);
    const rig_file::DeviceRule& rule = rig.devices[0];
    EXPECT_TRUE(rule.origin.ends_with("rig.yaml:17"));
    EXPECT_EQ(
        std::tie(rule.match.vendor, rule.match.name, rule.match.pci, rule.match.uuid, rule.match.backend),
        std::tuple("amd", "*RX*", "0000:03:00.0", "abc", "hip"));
    EXPECT_EQ(rule.enabled, false);
    EXPECT_EQ(rule.backend.value().value, "opencl");
    ASSERT_EQ(rule.options.size(), 1U);
    EXPECT_EQ(rule.options[0].key + "=" + rule.options[0].value, "dataset_chunks=2");
    EXPECT_TRUE(rule.options[0].origin.ends_with("rig.yaml:20"));
    EXPECT_FALSE(rule.algorithm);
    EXPECT_FALSE(rig.devices[1].enabled.has_value());
    EXPECT_EQ(rig.devices[1].algorithm, algorithms::Algorithm("ethash"));
    EXPECT_EQ(rig.devices[1].pools.at(0).url.host, "node.example");
}

TEST(RigFile, ReadsTheKeysForRunningUnattended) {
    const rig_file::Settings rig = load_rig_text(whole_rig);
    EXPECT_EQ(std::tie(rig.log_file, rig.log_json, rig.log_max_bytes, rig.log_max_files),
              std::tuple("/var/log/adit.log", true, 1'500'000U, 2U));
    EXPECT_TRUE(rig.stagger_builds);
    EXPECT_EQ(rig.light_cache_limit_bytes, 0U);
    EXPECT_EQ(rig.thermal, (rig_file::Thermal{75, 60.5, 100, 85, std::nullopt, 88}));
    EXPECT_EQ(rig.healing, (rig_file::Healing{5s, 1h, {"/bin/alert", "--key=hunter2", ""}}));
    EXPECT_EQ(rig.api, (rig_file::Api{rig_file::Endpoint{"::1", 0}, "hunter2-hunter2-", {"rig.example"}}));
}

TEST(Bind, IsLoopbackUnlessAHostIsGiven) {
    EXPECT_EQ(rig_file::parse_bind("4067"), (rig_file::Endpoint{"127.0.0.1", 4067}));
    EXPECT_EQ(rig_file::parse_bind("0.0.0.0:65535"), (rig_file::Endpoint{"0.0.0.0", 65535}));
    for (const char* text :
         {"", ":4067", "-4067", "65536", "localhost", "::1:4067", "[::1]", "*:1", "http://a:1"}) {
        EXPECT_THROW(rig_file::parse_bind(text), rig_file::Error) << text;
    }
}

TEST(RigFile, StartsRelativePathsAtItsOwnFolder) {
    const ScratchFolder folder;
    const auto authority = folder.write("etc/ca.pem", "");
    const auto file = folder.write("etc/rig.yaml", a_pool + "    ca_file: ca.pem\nplugin_dirs: ../lib\n");
    const rig_file::Settings rig = rig_file::load_rig_file(std::filesystem::relative(file));
    EXPECT_TRUE(std::filesystem::equivalent(rig.pools.at(0).ca_file, authority));
    EXPECT_EQ(rig.plugin_dirs.at(0), std::filesystem::weakly_canonical(folder.path() / "lib"));
}

TEST(RigFile, TakesValuesAsOtherToolsPrintThem) {
    EXPECT_EQ(pool_with("fingerprint: sha256 Fingerprint=AA" + repeated(":AA", 31)).fingerprint,
              parse_hash(digest));
    EXPECT_EQ(load_rig_text("devices: [{match: {pci: '00000000:0A:00.0'}}]").devices.at(0).match.pci,
              "0000:0a:00.0");
}

TEST(RigFile, FillsInVariables) {
    utsname system{};
    uname(&system);
    setenv("ADIT_TEST_WALLET", "0x01: ${HOME} #", 1);
    setenv("HOSTNAME", "not-this-one", 1);
    EXPECT_EQ(pool_with("worker: a-${HOSTNAME}-b").url.worker, "a-" + std::string(system.nodename) + "-b");
    EXPECT_EQ(pool_with("user: ${ADIT_TEST_WALLET}").url.user, "0x01: ${HOME} #");
    EXPECT_EQ(pool_with("password: ' $$a$b$${c} '").url.password, " $$a$b${c} ");
    EXPECT_EQ(pool_mistake("user: ${ADIT_TEST_UNSET}"),
              "rig.yaml:3: pools[0].user: the environment variable ADIT_TEST_UNSET is not set");
}

TEST(RigFile, FollowsAnchorsAndMerges) {
    const rig_file::Settings rig = load_rig_text(R"(
pools: &all
  - &first {url: "stratum://a.example:1", user: &me wallet, retry_delay: 2s}
  - &second {<<: *first, URL: "stratum://b.example:2", retry_delay: 3s}
  - {worker: *me, <<: [*second, *first]}
devices: [{algorithm: ethash, pools: *all}]
)");
    ASSERT_EQ(rig.pools.size(), 3U);
    EXPECT_EQ(rig.pools[2].url.host + rig.pools[2].url.user + rig.pools[2].url.worker,
              "b.examplewalletwallet");
    EXPECT_EQ(rig.pools[2].retry_delay, 3s);
    EXPECT_TRUE(rig.devices.at(0).pools == rig.pools);
}

TEST(RigFile, DoesNotCountAChainOfMergesAsNesting) {
    std::string text = "pools:\n  - &p0 {url: 'stratum://a.example:1', user: wallet}\n";
    for (int i = 1; i < 40; ++i) {
        text += fmt::format("  - &p{0} {{<<: *p{1}, worker: rig{0}}}\n", i, i - 1);
    }
    const pools::PoolUrl last = load_rig_text(text).pools.at(39).url;
    EXPECT_EQ(last.user + last.worker, "walletrig39");
}

TEST(RigFile, KeepsALetterOfUtf16ThatHoldsTheByteOfALineEnd) {
    const std::u16string text = u"\ufeffdevices: [{match: {name: \u010d}}]\r\n";
    const std::string bytes(reinterpret_cast<const char*>(text.data()), text.size() * 2);
    EXPECT_EQ(load_rig_text(bytes).devices.at(0).match.name, "\u010d");
}

TEST(RigFile, ReadsTheSameHoweverItWasSaved) {
    const std::string clean = describe(load_rig_text(whole_rig));
    std::string utf16 = "\xff\xfe";
    for (const char c : replaced(whole_rig, "\n", "\r\n")) {
        utf16 += {c, '\0'};
    }
    for (const std::string& saved :
         {replaced(whole_rig, "\n", "\r\n"), replaced(whole_rig, "\n", "\r"), "\xef\xbb\xbf" + whole_rig,
          utf16, replaced(whole_rig, "\n", " \t\n\n"), replaced(whole_rig, ": ", "  :   "),
          whole_rig.substr(0, whole_rig.size() - 1), "---\n" + whole_rig + "---\n", "---\n---\n" + whole_rig,
          replaced(replaced(whole_rig, "url", "URL"), "etchash-mordor", "' Etchash-Mordor '"),
          "# caf\xe9, in Latin-1\n" + whole_rig}) {
        ASSERT_EQ(mistake_in(saved), "accepted") << saved;
        EXPECT_EQ(describe(load_rig_text(saved)), clean);
    }
}

TEST(RigFile, DescribesAStratumPathSoThatItReadsBackTheSame) {
    const rig_file::Settings rig = load_rig_text("pools: ['stratum://a:1/rig/me%40mail.example/%2541%20']");
    EXPECT_TRUE(load_rig_text(describe(rig)).pools == rig.pools) << describe(rig);
}

TEST(RigFile, DescribesAnEmptyUserSoThatItStaysAllowed) {
    const ScratchFolder folder;
    const std::string text = describe(load_rig_text(a_pool + "    user: ''\n"));
    EXPECT_EQ(load_rig_file(folder.write("rig.yaml", text), rig_file::PoolsInUse::all).pools.at(0).url.user,
              "");
    EXPECT_THROW(load_rig_file(folder.write("rig.yaml", a_pool), rig_file::PoolsInUse::all), rig_file::Error);
}

TEST(RigFile, MasksTheAccessKeyInANodesPath) {
    const std::string text = describe(load_rig_text("pools: ['https://node.example/v3/hunter2']"));
    EXPECT_NE(text.find("node.example:443/********"), std::string::npos) << text;
    EXPECT_EQ(text.find("hunter2"), std::string::npos) << text;
}

TEST(RigFile, TakesASectionWithAllItsLinesCommentedOut) {
    EXPECT_TRUE(load_rig_text("devices:\n#  - enabled: false\nlog:\n#  level: debug\n").devices.empty());
}

TEST(RigMistake, NamesFileLineKeyAndTheNearestKey) {
    EXPECT_EQ(
        pool_mistake("timeouts:\n      conect: 1s"),
        "rig.yaml:4: pools[0].timeouts: unknown key 'conect'; did you mean 'connect'? The keys here are "
        "connect, response, no_work");
    EXPECT_PRED_FORMAT2(IsSubstring, "rig.yaml:1: unknown key 'algo'; did you mean 'algorithm'?",
                        mistake_in("algo: ethash"));
    EXPECT_PRED_FORMAT2(IsSubstring, "did you mean 'user'?", pool_mistake("username: me"));
    EXPECT_PRED_FORMAT2(IsSubstring, "did you mean 'poll_interval'?", pool_mistake("poll interval: 1s"));
}

TEST(RigMistake, InAPoolNamesItsCause) {
    const std::pair<std::string, std::string> cases[] = {
        {"URL: stratum://a:1", "3: key 'URL' is given twice, first on line 2"},
        {"user:", "3: pools[0].user: has no value"},
        {"user: ' '", "3: pools[0].user: is empty"},
        {"user: [a]", "takes a single value"},
        {"user: \"a\\e[2J\"", "control character"},
        {"user: ${A B}", "must be followed by a variable's name"},
        {"user: " + std::string(4097, 'a'), "longer than 4096 bytes"},
        {"user: \u201cwallet\u201d", "3: there are curly quotes"},
        {"user: wallet\u00a0", "3: there is a non-breaking or invisible space"},
        {"user: \"wallet\n    worker: rig", "never closed"},
        {"timeouts: {connect: ${X}}", "3: inside { } or [ ], a value with ${NAME} needs quotes"},
        {"timeouts: 5s", "3: pools[0].timeouts: expected key: value"},
        {"retry_delay: 5", "3: pools[0].retry_delay: expected a number and a unit"},
        {"retry_delay: 1,5s", "expected a number and a unit"},
        {"retry_delay: -1s", "from 10ms to 24h"},
        {"retry_delay: 1e300h", "from 10ms to 24h"},
        {"retry_delay: nan s", "expected a number and a unit"},
        {"report_hashrate: ture", "did you mean 'true'?"},
        {"fingerprint: abcd", "64 hex digits"},
        {"ca_file: /no/such/file", "/no/such/file is not a file"},
        {"ca_file: ~/ca.pem", "write ${HOME}"},
        {"ca_file: rig.yaml\n    fingerprint: " + digest, "not both"},
        {"proxy: http://proxy:1", "expected socks5://"},
        {"proxy: socks5://proxy", "expected socks5://"},
        {"redirect_hosts: ['a.example:1']", "pools[0].redirect_hosts[0]: expected a host's name"},
    };
    for (const auto& [line, expected] : cases) {
        EXPECT_PRED_FORMAT2(IsSubstring, expected, pool_mistake(line));
    }
}

TEST(RigMistake, ElsewhereNamesItsCause) {
    const std::pair<std::string, std::string> cases[] = {
        {"# nothing\n", "rig.yaml: holds no settings"},
        {"algorithm:ethash", "1: expected key: value, with a space after the colon"},
        {"algorithm: etcash", "1: algorithm: 'etcash' is not one of ethash, etchash, etchash-mordor"},
        {"log:\n\tlevel: info\n", "2: this line is indented with a tab"},
        {"log: {}\n---\nlog: {}\n", "3: a rig file is one YAML document"},
        {"algorithm:\u00a0ethash\nlog:\n", "1: there is a non-breaking or invisible space"},
        {"\ufeff]", "1: not valid YAML"},
        {"```yaml\nlog:\n```", "1: ``` belongs to the page"},
        {"algorithm: eth\u0430sh", "'eth...' (with a character that is not ASCII) is not one of"},
        {"thermal: {resume_at: 85}", "thermal.resume_at: must be below pause_at, which is 85"},
        {"thermal: {pause_at: 185}", "from 0 to 125 degrees Celsius"},
        {"thermal: {pause_at: 90F}", "expected degrees Celsius"},
        {"thermal: {junction_pause_at: 90, junction_resume_at: 90}", "must be below junction_pause_at"},
        {"thermal: {memory_pause_at: 0}", "at least 30 degrees"},
        {"api: {token: short}", "api.token: needs at least 16"},
        {"api: {bind: ':1'}", "1: api.bind: expected a port"},
        {"healing: {command: sudo reboot}", "write it as a list"},
        {"log: {max_size: 10}", "such as 10MiB"},
        {"log: {max_size: 0}", "from 1KiB to 1024GiB"},
        {"log: {max_files: 1.5}", "a whole number from 1 to 1000"},
        {"[a]: b", "1: expected a key"},
        {"log: {<<: text}", "<< takes the alias of a map"},
        {"pools: [{user: me}]", "1: pools[0]: a pool needs a url"},
        {"pools: [me@pool.example:1]", "1: pools[0]: the pool URL has no scheme"},
        {"wallet: me", "unknown key 'wallet'; write 'user' in a pool"},
        {"pools: [{url: 'a:1', wallet: me}]", "did you mean 'user'?"},
        {"devices: [{schedule: 1}]", "it belongs at the top level"},
        {"thermal.pause_at: 80", "a dot does not nest keys: write 'thermal:'"},
        {"banana: 1", "unknown key 'banana'. The keys here are"},
        {"algorithm: progpow", "; `adit algorithms` lists"},
        {"devices: [{match: {name: []}}]", "match.name: has no value"},
        {"devices: [{match: {memory: 8192}}]", "such as 8GB"},
        {"devices: [{match: {min_memory: 8G, max_memory: 6G}}]", "no card would match"},
        {"pools: [{url: 'stratum://me@a:1', user: you}]", "pools[0].user: the url gives a different one"},
        {"pools: [{url: 'stratum://a:1', fingerprint: " + digest + "}]", "need a url with TLS"},
        {"devices:\n  - algorithm: ethash",
         "2: devices[0]: a rule that names an algorithm needs its own pools"},
        {"devices: [{match: {pci: 3}}]", "devices[0].match.pci: expected a PCI address"},
        {"devices: [{options: {a: 1, A: 2}}]", "key 'A' is given twice"},
        {"devices: [{options: {threads=2}}]", "'threads...' is no option's name"},
    };
    for (const auto& [text, expected] : cases) {
        EXPECT_PRED_FORMAT2(IsSubstring, expected, mistake_in(text));
    }
}

TEST(RigMistake, NamesAFileThatCannotBeRead) {
    for (const auto& [path, expected] :
         {std::pair{"/no/such/rig.yaml", "/no/such/rig.yaml: cannot be read: No such file"},
          {"/", "Is a directory"},
          {"/dev/zero", "larger than 256 KiB"}}) {
        try {
            rig_file::load_rig_file(path);
            ADD_FAILURE() << path;
        } catch (const rig_file::Error& error) {
            EXPECT_PRED_FORMAT2(IsSubstring, expected, error.what());
        }
    }
}

TEST(RigLimits, HoldForSizeNestingAndAliases) {
    const std::string largest = "log: {}\n#" + std::string(rig_file::max_file_bytes - 9, 'x');
    EXPECT_EQ(mistake_in(largest), "accepted");
    EXPECT_PRED_FORMAT2(IsSubstring, "larger than 256 KiB", mistake_in(largest + "x"));
    for (const char* level : {"[", "{a: ", "- ", "? "}) {
        EXPECT_PRED_FORMAT2(IsSubstring, "nested more than 16 levels",
                            mistake_in(repeated(level, 50'000) + "x"));
    }

    std::string wide = "k0: &a0 [x, x]\n";
    std::string deep = wide;
    for (int i = 1; i < 30; ++i) {
        const std::string start = replaced("k@: &a@ [", "@", std::to_string(i));
        const std::string alias = "*a" + std::to_string(i - 1) + ", ";
        wide += start + repeated(alias, 9) + "]\n";
        deep += start + alias + "]\n";
    }
    EXPECT_PRED_FORMAT2(IsSubstring, "more than 10000 keys and values", mistake_in(wide));
    EXPECT_PRED_FORMAT2(IsSubstring, "nested more than 16 levels", mistake_in(deep));
    EXPECT_PRED_FORMAT2(IsSubstring, "256 KiB, with aliases expanded",
                        mistake_in("[&a " + std::string(100'000, 'x') + repeated(", *a", 1000) + "]"));
    EXPECT_PRED_FORMAT2(IsSubstring, "inside its own anchor", mistake_in("pools: &a [*a]"));
    EXPECT_PRED_FORMAT2(IsSubstring, "one YAML document", mistake_in(","));
}

TEST(RigSecrets, AreMaskedInADescriptionThatLoadsAgain) {
    const std::string text = describe(load_rig_text(replaced(whole_rig, "007", "a$${b}")));
    EXPECT_PRED_FORMAT2(IsNotSubstring, "hunter2", text);
    EXPECT_PRED_FORMAT2(IsSubstring, "socks5://first.last:********@[::1]:1080", text);
    EXPECT_PRED_FORMAT2(IsSubstring, "user: 0x00000000000000000000000000000000000000aB\n", text);
    // The mask must never pass for a token, or anyone would know that of a rig whose file is a description.
    EXPECT_PRED_FORMAT2(IsSubstring, "api.token: needs at least", mistake_in(text));
    EXPECT_EQ(describe(load_rig_text(replaced(text, "token: \"", "token: \"12345678"))), text);
}

TEST(RigSecrets, StayOutOfMessagesAboutThemselves) {
    for (const char* line : {"password:hunter2",
                             "password hunter2",
                             "password=hunter2",
                             "password: *hunter2",
                             "password: !hunter2",
                             "password: &hunter2",
                             "password: @hunter2",
                             "password: [hunter2]",
                             "password: {hunter2}",
                             "password: \"hunter2",
                             "password: a: hunter2",
                             "password: ${hunter2",
                             "pasword: hunter2",
                             "<<: {password: a,hunter2}",
                             "<<: {password:hunter2}",
                             "proxy: socks5://me:hunter2@proxy",
                             "proxy: me:hunter2@proxy:1",
                             "proxy:socks5://me:hunter2@proxy:1",
                             "stratum://me:hunter2@pool:1: x",
                             "redirect_hosts: me:hunter2@pool"}) {
        const std::string message = pool_mistake(line);
        EXPECT_NE(message, "accepted") << line;
        EXPECT_PRED_FORMAT2(IsNotSubstring, "hunter2", message);
    }
}

TEST(RigProperty, ADamagedFileLoadsOrIsRefusedWithoutShowingAPassword) {
    const std::string symbols = " \t\n:,-#&*!|>?'\"[]{}$%@`\\/.";
    std::mt19937 random(1);
    std::size_t refused = 0;
    constexpr std::size_t cases = 1500;
    for (std::size_t i = 0; i < cases; ++i) {
        std::string text = whole_rig;
        text.replace(random() % text.size(), random() % 3, random() % 2, symbols[random() % symbols.size()]);
        const std::string message = mistake_in(text);
        refused += message == "accepted" ? 0 : 1;
        ASSERT_PRED_FORMAT2(IsNotSubstring, "hunter2", message) << text;
    }
    EXPECT_GT(refused, cases / 4);
    EXPECT_LT(refused, cases);
}

TEST(DeviceMatch, NeedsEveryGivenTraitAndIgnoresCase) {
    const rig_file::DeviceTraits card{"amd", "Ellesmere [Radeon RX 580]", "0000:03:00.0",
                                      "0123abcd-0000-0000-0000-000000000000", "hip"};
    EXPECT_TRUE(matches({}, card));
    EXPECT_TRUE(matches({card.vendor, card.name, card.pci, card.uuid, card.backend}, card));
    EXPECT_TRUE(matches({.vendor = "AMD", .name = "*[radeon rx 5?0]"}, card));
    EXPECT_TRUE(matches({.uuid = "GPU-0123ABCD*"}, card));
    EXPECT_TRUE(matches({.vendor = "*a*m**d*", .name = "*e*e *0?"}, card));
    EXPECT_FALSE(matches({.vendor = "amd?"}, card));
    EXPECT_FALSE(matches({.name = "RX 580"}, card));
    EXPECT_FALSE(matches({.vendor = "amd", .backend = "opencl"}, card));
    EXPECT_FALSE(matches({.pci = "0000:04:*"}, card));
    EXPECT_FALSE(matches({.uuid = "0123abcd"}, card));
    EXPECT_FALSE(matches({.uuid = "GPU-"}, card));
}

TEST(Match, TakesListsAndTheMemoryOnTheBox) {
    const auto fits = [](const std::string& match, std::uint64_t mib) {
        const rig_file::Settings rig =
            load_rig_text(describe(load_rig_text("devices: [{match: " + match + "}]")));
        return matches(rig.devices.at(0).match, {.name = "RX 580", .memory_bytes = mib << 20U});
    };
    EXPECT_TRUE(fits("{name: ['*570', '*580']}", 0));
    EXPECT_FALSE(fits("{name: ['*570', '*590']}", 0));
    EXPECT_TRUE(fits("{memory: 8GB}", 7'850) && fits("{memory: [4GB, 8GiB]}", 8'192) &&
                fits("{memory: 24GB}", 24'100));
    EXPECT_FALSE(fits("{memory: 8GB}", 6'144) || fits("{min_memory: 8GB}", 6'144) ||
                 fits("{max_memory: 4GB}", 6'144));
    EXPECT_TRUE(fits("{min_memory: 6GB, max_memory: 6GB}", 5'900));
    EXPECT_FALSE(fits("{max_memory: 4GB}", 0)) << "its memory is not known";
}

TEST(AlgorithmNames, AreTickersCoinsAndThoseOfOtherMiners) {
    for (const auto& [word, name] :
         std::vector<std::pair<std::string, std::string>>{{"rvn", "kawpow"},
                                                          {"Ethereum Classic", "etchash"},
                                                          {"ETCHASH", "etchash"},
                                                          {"kawpow/rvn", "kawpow"},
                                                          {"progpow_zano", "progpowz"},
                                                          {"firo", "firopow"},
                                                          {"progpow_telestai", "meraki"}}) {
        EXPECT_EQ(load_rig_text("algorithm: " + word).algorithm, algorithms::Algorithm(name)) << word;
    }
    for (const algorithms::Row& row : algorithms::table()) {
        for (const algorithms::Blockchain& chain : row.chains) {
            EXPECT_EQ(load_rig_text("algorithm: " + std::string(chain.coin)).algorithm,
                      algorithms::Algorithm(row));
        }
    }
}

TEST(RigFile, FillsItsSectionsFromAMergeAtTheTopLevel) {
    const std::string defaults = "<<: {log: {file: /a.log, level: error}}\n";
    const rig_file::Settings rig = load_rig_text(defaults + "log: {level: debug}");
    EXPECT_EQ(std::pair(rig.log_file.string(), rig.log_level),
              std::pair(std::string("/a.log"), log::Level::debug));
    EXPECT_EQ(load_rig_text(defaults + "log:").log_file, "/a.log");
}

TEST(Nearest, PrefersTheLikeliestSlip) {
    const std::vector<std::string> names{"url", "user", "worker", "password"};
    EXPECT_EQ(rig_file::nearest("ULR", names), "url");
    EXPECT_EQ(rig_file::nearest("pass", names), "password");
    EXPECT_EQ(rig_file::nearest("worker_name", names), "worker");
    EXPECT_EQ(rig_file::nearest("wallet", names), "");
    EXPECT_EQ(rig_file::nearest("user", {}), "");
}

}  // namespace
}  // namespace adit::test
