// Adit sends a pool as little that it does not know as it can, since pools ban for that.
#include "e2e/fixture_rig.hpp"
#include "pools/harness.hpp"

namespace adit::test {
namespace {

Command detecting(const ScriptedPool& pool, const std::string& scheme = "stratum",
                  const PoolKeys& keys = {}) {
    return mine_on_fixture_command(pool_entry(with_scheme(scheme, pool.url()), keys));
}

TEST(Manners, AFirstStartSendsOpenEtcPoolNoUnknownMethod) {
    for (const std::string scheme : {"stratum", "stratum+tcp"}) {
        ScriptedPool pool({.dialect = Dialect::eth_proxy, .first_job = false, .hangs_up_after_error = true});
        pool.refuse_logins("Invalid login");
        const Process miner(detecting(pool, scheme));
        ASSERT_TRUE(pool.wait_for_logins(3));
        pool.refuse_logins("");
        ASSERT_TRUE(
            pool.wait_until([](const PoolRecord& seen) { return seen.requests_for("eth_getWork") >= 2; }));
        ASSERT_TRUE(pool.wait_for_share_of(pool.send_job()));
        EXPECT_EQ(pool.record().unknown_requests, 0U) << scheme;
    }
}

TEST(Manners, ARestartRepeatsNothingThatThePoolRefused) {
    const ScriptedPool pool({.unknown_methods = {"eth_submitHashrate", "mining.extranonce.subscribe"}});
    const ScratchFolder cache;
    Command command = detecting(pool, "stratum+tcp");
    command.environment["XDG_CACHE_HOME"] = cache.path();
    {
        const Process first(command);
        ASSERT_TRUE(pool.wait_until([](const PoolRecord& seen) { return seen.unknown_requests == 4; }));
        ASSERT_TRUE(first.wait_for_text("share accepted", pool.record().shares.size() + 2));
        expect_clean_stop(first);
    }
    const PoolRecord before = pool.record();

    const Process second(command);
    ASSERT_TRUE(second.wait_for_text("share accepted", 2));
    // Status lines come every 200 ms, so by now a hashrate report would have gone out.
    ASSERT_TRUE(second.wait_for_text("H/s at ", count_occurrences(second.err(), "H/s at ") + 15));
    EXPECT_EQ(pool.record().connections, before.connections + 1);
    EXPECT_EQ(pool.record().unknown_requests, before.unknown_requests);
}

TEST(Manners, ACacheThatCannotBeWrittenStopsNothing) {
    const ScriptedPool pool;
    Command command = detecting(pool);
    command.files["cache/adit/pools"] = "a file in the folder's place";
    const Process miner(command);
    EXPECT_TRUE(pool.wait_for_valid_shares(1));
}

TEST(Manners, MiningGoesOnWithoutTheSubscriptionThatAPoolHangsUpOn) {
    ScriptedPool pool({.hangs_up_on = {"mining.extranonce.subscribe"}});
    const Process miner(mine_on_fixture_command(pool_entry(pool.url())));
    ASSERT_TRUE(pool.wait_for_valid_shares(1));
    ASSERT_TRUE(recovers_from(pool, [&] { pool.drop(); }));
    EXPECT_EQ(pool.record().requests_for("mining.extranonce.subscribe"), 1U);
}

TEST(Detection, GoesOnAfterALoginThatBringsNoJob) {
    const ScriptedPool pool({.dialect = Dialect::classic, .says_yes_to_wrong_dialect = true});
    const Process miner(detecting(pool, "stratum+tcp", {{"timeouts", "{response: 1s, no_work: 1h}"}}));
    ASSERT_TRUE(pool.wait_for_valid_shares(1));
    EXPECT_GE(pool.record().requests_for("eth_submitLogin"), 1U);
}

TEST(Detection, ComesBackToWaitForAPoolWhoseFirstJobIsSlow) {
    ScriptedPool pool({.first_job = false});
    const Process miner(detecting(pool, "stratum", {{"timeouts", "{response: 1s, no_work: 1h}"}}));
    ASSERT_TRUE(pool.wait_for_logins(2));
    EXPECT_FALSE(pool.wait_for_logins(3, std::chrono::seconds{2}));
    EXPECT_TRUE(pool.wait_for_share_of(pool.send_job()));
}

TEST(Detection, ReportsARefusedLoginOnceInThePoolsWords) {
    for (const Dialect dialect :
         {Dialect::eth_proxy, Dialect::ethereum_stratum_1, Dialect::ethereum_stratum_2, Dialect::classic}) {
        ScriptedPool pool({.dialect = dialect});
        pool.refuse_logins("No such account");
        Command command = detecting(pool, "stratum", {{"retry_delay", "1h"}});
        std::string& rig = command.files.at("rig.yaml");
        rig.replace(rig.find("debug"), 5, "info");
        const Process miner(command);
        ASSERT_TRUE(miner.wait_for_text(": login refused: No such account"));
        EXPECT_EQ(count_occurrences(miner.err(), "No such account"), 1U);
        EXPECT_LACKS(miner.err(), "no dialect worked");
    }
}

TEST(KawPow, UsesEthProxyWhenTheSchemeAsksForIt) {
    std::deque<ScriptedPool> pools;
    std::string entries;
    for (const Dialect dialect : {Dialect::eth_proxy, Dialect::classic}) {
        pools.emplace_back(PoolOptions{
            .dialect = dialect, .algorithm = algorithms::Algorithm("kawpow"), .hashes_per_share = 16});
        entries += pool_entry(with_scheme("stratum1+tcp", pools.back().url()));
    }
    Command command = mine_command(entries);
    command.arguments.insert(command.arguments.end(), {"--algo", "kawpow"});
    visit_each(pools, command);
    EXPECT_GE(pools[0].record().requests_for("eth_submitWork"), 2U);
}

}  // namespace
}  // namespace adit::test
