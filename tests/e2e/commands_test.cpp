#include "base/hash.hpp"
#include "e2e/fixture_rig.hpp"
#include "unit/algorithms/vectors.hpp"

#include <gtest/gtest.h>
#include <boost/json/parse.hpp>

namespace adit::test {
namespace {

namespace json = boost::json;

/// The entry of a list whose key has this value.
json::object entry(const std::string& output, const char* list, const char* key, const char* value) {
    const json::value parsed = json::parse(output);
    for (const json::value& candidate : parsed.at(list).as_array()) {
        if (candidate.at(key) == value) {
            return candidate.as_object();
        }
    }
    throw std::runtime_error(std::string("no entry with ") + value + " in " + output);
}

TEST(Hash, PrintsTheKnownAnswer) {
    const HashVector known = known_answers().front();
    const Outcome outcome =
        run({{"hash", "--algo", std::string(known.algorithm.name()), "--block", std::to_string(known.block),
              "--header", "0x" + to_hex(known.header), "--nonce", nonce_to_hex(known.nonce), "--json"}});
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    const json::value printed = json::parse(outcome.out);
    EXPECT_EQ(printed.at("mix_hash").as_string().c_str(), to_hex(known.result.mix_hash));
    EXPECT_EQ(printed.at("final_hash").as_string().c_str(), to_hex(known.result.final_hash));
}

TEST(Usage, EachMistakeIsNamedAndExitsWithTwo) {
    const std::string header(64, '0');
    const std::string url = "stratum+tcp://wallet:hunter2@127.0.0.1:1";
    const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes{
        {{}, "Usage"},
        {{"mien"}, "mien"},
        {{"mine"}, "no pool"},
        {{"mine", "-P", url}, "no algorithm"},
        {{"mine", "--algo", "ethash", url}, "not expected"},
        {{"mine", "--algo", "sha256", "-P", url}, "etchash-mordor"},
        {{"mine", "--algo", "ethash", "-P", "gopher://wallet:hunter2@127.0.0.1:1"}, "pool 1: "},
        {{"mine", "-c", "absent.yaml"}, "absent.yaml"},
        {{"bench", "--backend", "cpx"}, "the nearest is \"cpu\""},
        {{"bench", "--backend", "cpu", "--device-option", "thread=1"}, "the nearest is \"threads\""},
        {{"bench", "--backend", "cpu", "--device-option", "threads=many"}, "a whole number"},
        {{"bench", "--device-option", "threads"}, "KEY=VALUE"},
        {{"bench", "--block", "-1"}, "--block"},
        {{"bench", "--block", "99999999999"}, "past epoch"},
        {{"bench", "--seconds", "0"}, "--seconds"},
        {{"bench", "--seconds", "nan"}, "--seconds"},
        {{"devices", "--plugin-dir", "absent"}, "absent"},
        {{"hash", "--algo", "ethash", "--block", "1", "--header", "12", "--nonce", "1"}, "64 hex digits"},
        {{"hash", "--algo", "ethash", "--block", "1", "--header", header, "--nonce", "xyz"}, "--nonce"},
    };
    for (const auto& [arguments, named] : mistakes) {
        const Outcome outcome = run({arguments});
        EXPECT_EQ(outcome.exit_code, 2) << named;
        EXPECT_HAS(outcome.err, named);
        EXPECT_LACKS(outcome.err, "hunter2");
        EXPECT_EQ(outcome.out, "");
    }
}

TEST(ConfigCheck, PrintsTheSettingsWithoutSecrets) {
    const std::string wallet = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed";
    const Outcome outcome = run({.arguments = {"config", "check", "rig.yaml"},
                                 .files = {{"rig.yaml",
                                            "algorithm: etchash\npools:\n- url: stratum://pool.example:1\n"
                                            "  user: " +
                                                wallet + "\n  password: hunter2\n"}}});
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    EXPECT_HAS(outcome.out, wallet);
    EXPECT_LACKS(outcome.out + outcome.err, "hunter2");
}

TEST(ConfigCheck, HoldsOptionsAgainstWhatPluginsDeclare) {
    const Outcome outcome =
        run({.arguments = {"config", "check", "rig.yaml"},
             .files = {{"rig.yaml", "devices:\n- backend: cpu\n  options:\n    treads: 2\n"}}});
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_HAS(outcome.err, "rig.yaml:4: unknown device option \"treads\"; the nearest is \"threads\"");
}

TEST(PluginList, NamesWhatIsWrongWithEachFileAndListsTheRest) {
    const Outcome outcome = run(
        {.arguments = {"plugin", "list", "--json", "--plugin-dir", fixture_folder("broken")},
         .environment = {{"ASAN_OPTIONS", "handle_segv=0"}},
         .files = {{"data/adit/plugins/notes.so", std::string(100, 'x')}, {"beside.so", "never loaded"}}});
    EXPECT_EQ(outcome.exit_code, 0);
    EXPECT_HAS(outcome.err, "crashes_on_load.so: it crashed (Segmentation fault) while loading");
    EXPECT_HAS(outcome.err, "incomplete.so: its table is incomplete");
    EXPECT_HAS(outcome.err, "later_major.so: it was built for plugin ABI 2, and this Adit needs ABI 1");
    EXPECT_HAS(outcome.err, "no_entry.so: it is not an Adit plugin");
    EXPECT_HAS(outcome.err, "notes.so: invalid ELF header");
    EXPECT_LACKS(outcome.err, "beside.so");
    const json::object cpu = entry(outcome.out, "plugins", "name", "cpu");
    EXPECT_EQ(cpu.at("algorithms").at(0), "ethash");
    EXPECT_TRUE(std::filesystem::exists(cpu.at("path").as_string().c_str()));
}

TEST(PluginList, TakesTheFirstOfTwoWithOneName) {
    const ScratchFolder mine;
    std::filesystem::copy(fixture_folder("working") + "/adit-native.so", mine.path() / "copy.so");
    const Outcome outcome = run({{"plugin", "list", "--json", "--plugin-dir", mine.path(), "--plugin-dir",
                                  fixture_folder("working")}});
    EXPECT_HAS(entry(outcome.out, "plugins", "name", "native").at("path").as_string().c_str(), "copy.so");
    EXPECT_HAS(outcome.err, "copy.so comes first and is also named native");
}

TEST(Devices, ShowsEachCardOnceWithItsPluginAndTheReason) {
    const FixtureRig rig{.native_cards = "0000:01:00.0 0000:02:00.0! 0000:03:00.0!",
                         .portable_cards = "0000:02:00.0 0000:01:00.0"};
    const Outcome outcome = run(rig.command({"devices", "--json"}));
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    EXPECT_EQ(count_occurrences(outcome.out, "\"vendor\":\"fixture\""), 3U);
    const json::object both = entry(outcome.out, "devices", "pci", "0000:01:00.0");
    EXPECT_EQ(both.at("backend"), "native");
    EXPECT_EQ(both.at("fallbacks").at(0), "portable");
    EXPECT_EQ(entry(outcome.out, "devices", "pci", "0000:02:00.0").at("backend"), "portable");
    const json::object unserved = entry(outcome.out, "devices", "pci", "0000:03:00.0");
    EXPECT_EQ(unserved.at("mines"), false);
    EXPECT_EQ(unserved.at("passed_over").at(0), "native: no kernel for imaginary_9");
    EXPECT_HAS(run(rig.command({"devices"})).out, "it has the highest priority");
}

TEST(Devices, CountsOnlyTheThreadsThatACpuQuotaAllows) {
    // A mount that only this command sees stands in for a container's control group.
    const char* script =
        R"(mount --bind . /sys/fs/cgroup && echo mounted >&2 && exec "$0" devices --json --backend cpu)";
    const auto under = [&](const char* quota) {
        return run({.arguments = {"--map-root-user", "--mount", "sh", "-c", script, adit_binary()},
                    .files = {{"cpu.max", quota}},
                    .program = "/usr/bin/unshare"});
    };
    const Outcome unlimited = under("max 100000\n");
    if (!unlimited.err.starts_with("mounted")) {
        GTEST_SKIP() << "this machine forbids mounts in a user namespace";
    }
    const auto threads = [](const Outcome& outcome) {
        return entry(outcome.out, "devices", "label", "cpu0").at("compute_units").as_int64();
    };
    EXPECT_EQ(threads(under("50000 100000\n")), 1);
    EXPECT_EQ(threads(under("150000 100000\n")), std::min<std::int64_t>(threads(unlimited), 2));
    EXPECT_EQ(threads(under("409600000 100000\n")), threads(unlimited));
}

TEST(Mine, FailsWithoutAGpuAndSaysWhy) {
    const Outcome outcome = run({{"mine", "--algo", "ethash", "-P", "stratum://w@127.0.0.1:1", "--plugin-dir",
                                  fixture_folder("working"), "--backend", "native"}});
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_HAS(outcome.err, "no usable GPU (native: the imaginary driver is absent)");
}

TEST(Demo, FallsBackToTheCpuAndEndsWithAcceptedShares) {
    const Outcome outcome =
        run({.arguments = {"demo", "-c", "rig.yaml", "--device-option", "threads=1"},
             .files = {{"rig.yaml", "devices:\n- {match: {pci: '*:*'}, enabled: false}\n"}}});
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    EXPECT_HAS(outcome.err, "so using the CPU");
    EXPECT_HAS(outcome.out, "Demo passed");
}

TEST(Demo, FailsWhenNoCardCanMine) {
    const Outcome outcome = run(FixtureRig{}.command({"demo", "--device-option", "memory_mib=1"}));
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_HAS(outcome.out, "Demo failed");
}

TEST(Bench, PassesAnHonestCardAndFailsOneThatRepeatsNonces) {
    const FixtureRig rig{.native_cards = "0000:01:00.0 0000:02:00.0 0000:03:00.0",
                         .rules =
                             "- {match: {pci: '0000:02:00.0'}, options: {fault: claim_twice}}\n"
                             "- {match: {pci: '0000:03:00.0'}, options: {fault: wrong_nonces}}\n"};
    // The audit needs a few thousand hashes, which on a busy machine takes longer.
    Outcome outcome;
    for (int seconds = 8; seconds <= 72; seconds *= 3) {
        outcome = run(rig.command({"bench", "--json", "--seconds", std::to_string(seconds)}));
        const json::object repeater = entry(outcome.out, "devices", "label", "gpu1");
        if (repeater.at("hashrate").as_double() * repeater.at("seconds").as_double() > 2000) {
            break;
        }
    }
    EXPECT_EQ(outcome.exit_code, 1);
    const json::object honest = entry(outcome.out, "devices", "label", "gpu0");
    EXPECT_EQ(honest.at("agrees"), true);
    EXPECT_NEAR(honest.at("verified_hashrate").as_double(), honest.at("hashrate").as_double(),
                3 * honest.at("verified_margin").as_double());
    EXPECT_GT(honest.at("dataset_seconds").as_double(), 0);
    EXPECT_EQ(entry(outcome.out, "devices", "label", "gpu1").at("agrees"), false);
    EXPECT_GT(entry(outcome.out, "devices", "label", "gpu2").at("wrong_hits").as_int64(), 0);
}

TEST(Bench, EndsWithAResultOrACauseForEachCardAndNeverRunsTheHealingCommand) {
    const FixtureRig rig{.native_cards = card_addresses(4),
                         .portable_cards = card_address(1),
                         .rules = options_for(0, "celsius_file: celsius") + "- {match: {pci: '" +
                                  card_address(1) + "', backend: native}, options: {fault: unsupported}}\n" +
                                  options_for(2, "fault: unsupported") + options_for(3, "memory_mib: 100"),
                         .settings = "healing: {command: [echo, the healing command ran]}"};
    Command command = rig.command({"bench", "--json", "--seconds", "0.5"});
    command.files["celsius"] = "95 110";
    const Outcome outcome = run(command);
    const auto card = [&](const char* label) { return entry(outcome.out, "devices", "label", label); };
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_GT(card("gpu0").at("hashrate").as_double(), 0);
    EXPECT_EQ(card("gpu1").at("backend"), "portable");
    EXPECT_TRUE(card("gpu2").contains("error"));
    EXPECT_HAS(card("gpu3").at("error").as_string().c_str(), "MiB");
    EXPECT_LACKS(outcome.err, "healing command ran");
    EXPECT_DOUBLE_EQ(json::parse(outcome.out).at("total_hashrate").as_double(),
                     card("gpu0").at("hashrate").as_double() + card("gpu1").at("hashrate").as_double());
}

TEST(Probe, SaysWhenAPluginHasNoProbe) {
    const Outcome outcome = run(FixtureRig{}.command({"probe", "--backend", "native"}));
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_HAS(outcome.out, "failed: the plugin has no probe");
}

TEST(Probe, MeasuresTheCpuAtTheDatasetsRealSize) {
    const Outcome outcome = run({{"probe", "--backend", "cpu", "--block", "30000", "--json"}});
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    const json::object cpu = entry(outcome.out, "devices", "backend", "cpu");
    EXPECT_EQ(cpu.at("random_reads").at("span_bytes"), 1082130304);
    EXPECT_EQ(cpu.at("random_reads_at_epoch_0").at("span_bytes"), 1073739904);
    EXPECT_NEAR(cpu.at("random_reads").at("hashrate").as_double() * 8192,
                cpu.at("random_reads").at("bytes_per_second").as_double(), 1);
    EXPECT_HAS(cpu.at("verdict").as_string().c_str(), "allows at most");
    EXPECT_HAS(outcome.err, "cpu0 probing");
    EXPECT_GT(cpu.at("integer_steps_per_second").at("whole_device").as_double(), 0);
    EXPECT_GT(cpu.at("launches").as_array().back().at("blocks").as_int64(),
              cpu.at("compute_units").as_int64());
}

TEST(FullBench, GivesUpOnAHungCardWhoseSensorsStillAnswer) {
    const Outcome outcome =
        run(FixtureRig{}.command({"bench", "--device-option", "fault=hang"}), std::chrono::minutes(5));
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_HAS(outcome.out, "failed: it hung: no batch or DAG progress for 180 s");
}

TEST(FullBench, VerifiesTheCpuPluginOnAWholeDataset) {
    const Outcome outcome =
        run({{"bench", "--backend", "cpu", "--seconds", "3", "--json"}}, std::chrono::minutes(20));
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    const json::object cpu = entry(outcome.out, "devices", "backend", "cpu");
    EXPECT_EQ(cpu.at("agrees"), true);
    EXPECT_GT(cpu.at("ceiling_share").as_double(), 0);
}

}  // namespace
}  // namespace adit::test
