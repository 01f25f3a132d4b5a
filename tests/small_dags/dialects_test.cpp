// The real program mines Iron Fish, Ergo and the ProgPoW variants for scripted pools, on the CPU.
#include "e2e/checks.hpp"
#include "e2e/fixture_rig.hpp"

#include <csignal>
#include <tuple>

namespace adit::test {
namespace {

const std::string iron_fish_address(64, 'c');

Command mine_command(const std::string& algorithm, const std::vector<std::string>& urls) {
    std::string rig = "algorithm: " + algorithm + "\npools:\n";
    for (const std::string& url : urls) {
        rig += "  - {url: '" + url + "', retry_delay: 20ms, return_interval: never}\n";
    }
    return {.arguments = {"mine", "-c", "rig.yaml", "--backend", "cpu", "--device-option", "threads=1"},
            .files = {{"rig.yaml", rig}},
            .program = adit_binary().parent_path() / "adit_with_small_dags"};
}

void expect_mining_after_a_drop(ScriptedPool& pool) {
    pool.drop();
    ASSERT_TRUE(pool.wait_until([](const PoolRecord& seen) {
        return !seen.shares.empty() && seen.shares.back().connection > 1 &&
               seen.shares.back().judgement == Judgement::valid;
    }));
}

void expect_clean_end(const Process& miner, const ScriptedPool& pool) {
    miner.signal(SIGINT);
    EXPECT_EQ(miner.wait_for_exit(), 0);
    EXPECT_LACKS(miner.err(), "wrong result");
    EXPECT_EQ(pool.record().unknown_requests, 0U);
    expect_no_bad_share(pool);
}

TEST(IronFishPool, IsMinedAcrossBlocksTargetsADropAndABan) {
    const PoolOptions options{.dialect = Dialect::iron_fish,
                              .algorithm = algorithms::Algorithm("fishhash"),
                              .block = 1'959'000,
                              .hashes_per_share = 256};
    ScriptedPool pool(options);
    ScriptedPool backup(options);
    const Process miner(
        mine_command("fishhash", {pool.url(iron_fish_address + ".rig"), backup.url("account.rig")}));
    ASSERT_TRUE(pool.wait_for_valid_shares(2)) << miner.err();
    EXPECT_EQ(pool.record().logins.at(0), (Login{.user = iron_fish_address, .worker = "rig"}));
    pool.set_hashes_per_share(512);
    ASSERT_TRUE(pool.wait_for_share_of(pool.send_job({.block = options.block + 1})));
    ASSERT_NO_FATAL_FAILURE(expect_mining_after_a_drop(pool));

    pool.send_raw(R"({"id":9,"method":"mining.disconnect","body":{"bannedUntil":1,"message":"too fast"}})"
                  "\n");
    ASSERT_TRUE(backup.wait_for_valid_shares(2)) << miner.err();
    EXPECT_EQ(backup.record().logins.at(0), (Login{.user = "account.rig", .worker = "rig"}));
    EXPECT_TRUE(miner.wait_for_text("banned this IP address for a while: too fast"));
    expect_clean_end(miner, pool);
    expect_no_bad_share(backup);
}

TEST(ErgoPool, IsMinedAcrossTablesAnExtranonceChangeAndADrop) {
    // The table is smallest before it starts to grow.
    constexpr std::uint64_t block = 500'000;
    ScriptedPool pool({.dialect = Dialect::ergo,
                       .algorithm = algorithms::Algorithm("autolykos2"),
                       .block = block,
                       .hashes_per_share = 1024});
    const Process miner(mine_command("autolykos2", {pool.url()}));
    ASSERT_TRUE(pool.wait_for_valid_shares(2)) << miner.err();
    EXPECT_EQ(pool.record().logins.at(0), (Login{.user = "wallet.rig", .password = "x"}));

    // The table changes with each block: to the next, and back as in a reorganisation.
    for (const std::uint64_t next : {block + 1, block}) {
        ASSERT_TRUE(pool.wait_for_share_of(pool.send_job({.block = next}))) << miner.err();
    }
    pool.set_extranonce("00ff01");
    pool.set_hashes_per_share(2048);
    ASSERT_TRUE(pool.wait_for_share_of(pool.send_job({.clean = false})));
    ASSERT_NO_FATAL_FAILURE(expect_mining_after_a_drop(pool));
    expect_clean_end(miner, pool);
}

TEST(ErgoPool, CannotBeANodeOverHttp) {
    const ScriptedPool node({.dialect = Dialect::getwork});
    const Outcome refused = run(mine_command("autolykos2", {node.url("")}));
    EXPECT_EQ(refused.exit_code, 2);
    EXPECT_HAS(refused.err, "autolykos2 cannot be mined over HTTP");
}

TEST(FamiliarFlags, MineEachOfTheNewerAlgorithms) {
    using enum Dialect;
    for (const auto& [typed, name, dialect] : {std::tuple("AUTOLYKOS2", "autolykos2", ergo),
                                               {"FISHHASH", "fishhash", iron_fish},
                                               {"progpowz", "progpowz", eth_proxy},
                                               {"firopow", "firopow", classic},
                                               {"MEWC", "meowpow", classic},
                                               {"evrprogpow", "evrprogpow", classic},
                                               {"progpow_telestai", "meraki", classic}}) {
        const ScriptedPool pool(
            {.dialect = dialect, .algorithm = algorithms::Algorithm(name), .hashes_per_share = 1024});
        const Process miner(
            {.arguments = {"-a", typed, "-o", "stratum+tcp://127.0.0.1:" + std::to_string(pool.port()), "-u",
                           "account.rig0", "-p", "x", "--backend", "cpu", "--device-option", "threads=1"},
             .program = adit_binary().parent_path() / "adit_with_small_dags"});
        ASSERT_TRUE(pool.wait_for_valid_shares(1)) << name << miner.err();
        EXPECT_EQ(pool.record().logins.back().user, "account.rig0");
        expect_no_bad_share(pool);
    }
}

TEST(DemoPool, SpeaksTheDialectsOfIronFishErgoAndZano) {
    for (const char* algorithm : {"fishhash", "autolykos2", "progpowz"}) {
        const Outcome demo = run(
            {.arguments = {"demo", "--algo", algorithm, "--backend", "cpu", "--device-option", "threads=1"},
             .program = adit_binary().parent_path() / "adit_with_small_dags"});
        EXPECT_EQ(demo.exit_code, 0) << algorithm << demo.err;
    }
}

}  // namespace
}  // namespace adit::test
