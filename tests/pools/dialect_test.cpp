#include "pools/harness.hpp"

namespace adit::test {
namespace {

std::string greeting_on(const PoolRecord& seen, std::size_t connection) {
    const auto first = std::ranges::find(seen.requests, connection, &Request::connection);
    return first == seen.requests.end() ? "" : first->method;
}

Login expected_login(Dialect dialect) {
    switch (dialect) {
        case Dialect::getwork:
            return {.user = "/wallet/rig"};
        case Dialect::eth_proxy:
            return {"wallet", "rig", "x"};
        default:
            return {.user = "wallet.rig", .password = "x"};
    }
}

std::string url_with_login(const ScriptedPool& pool, Dialect dialect) {
    return dialect == Dialect::getwork ? pool.url("") + "/wallet/rig" : pool.url();
}

class EachDialect : public testing::TestWithParam<Dialect> {
protected:
    static void expect_mining_through_faults(ScriptedPool& pool) {
        SCOPED_TRACE(pool.url(""));
        ASSERT_TRUE(pool.wait_for_more_valid_shares());
        EXPECT_EQ(pool.record().logins.at(0), expected_login(GetParam()));
        pool.set_hashes_per_share(48);
        ASSERT_TRUE(pool.wait_for_share_of(pool.send_job()));
        ASSERT_TRUE(recovers_from(pool, [&] { pool.drop(); }));
        ASSERT_TRUE(recovers_from(pool, [&] { pool.go_half_open(); }));
        ASSERT_TRUE(pool.wait_for_share_of(pool.send_job({.clean = false})));
    }
};

TEST_P(EachDialect, MinesPlainAndOverTlsThroughFaultsFailoverAndReturn) {
    ScriptedPool plain({.dialect = GetParam()});
    ScriptedPool secure({.dialect = GetParam(), .certificate = trusted_certificate()});
    const Process miner(mine_command(
        pool_entry(url_with_login(plain, GetParam()), {impatient, {"return_interval", "300ms"}}) +
        pool_entry(url_with_login(secure, GetParam()), {impatient, trusting})));

    // This comes first, since a report that a fault swallows is repeated only after a minute.
    ASSERT_TRUE(plain.wait_until([](const PoolRecord& seen) { return !seen.hashrates.empty(); }));
    EXPECT_GT(plain.record().hashrates.front(), 0U);
    ASSERT_NO_FATAL_FAILURE(expect_mining_through_faults(plain));

    plain.set_stalled(true);
    ASSERT_NO_FATAL_FAILURE(expect_mining_through_faults(secure));

    plain.set_stalled(false);
    ASSERT_TRUE(plain.wait_for_share_of(plain.send_job()));
    expect_clean_stop(miner);
    expect_no_invalid_or_duplicate_share(plain);
    expect_no_invalid_or_duplicate_share(secure);
}

INSTANTIATE_TEST_SUITE_P(, EachDialect, testing::ValuesIn(all_dialects),
                         [](const auto& each) { return name_of(each.param); });

TEST(Dialects, AllTakeTheirBytesOneAtATime) {
    std::deque<ScriptedPool> pools;
    std::string entries;
    for (const Dialect dialect : all_dialects) {
        entries += pool_entry(pools.emplace_back(PoolOptions{.dialect = dialect}).url());
        pools.back().set_byte_by_byte(true);
        entries += pool_entry(
            pools.emplace_back(PoolOptions{.dialect = dialect, .certificate = trusted_certificate()}).url(),
            {trusting});
        pools.back().set_byte_by_byte(true);
    }
    visit_each(pools, mine_command(entries), [&](std::size_t place, const Process& miner) {
        const std::string url = pools[place].url("");
        ASSERT_TRUE(miner.wait_for_text("share accepted at " + url, 2));
    });
}

TEST(KawPow, IsMinedAcrossProgramsAnExtranonceChangeAndADrop) {
    ScriptedPool pool({.algorithm = algorithms::Algorithm("kawpow"), .block = 2, .hashes_per_share = 16});
    Command command = mine_command(pool_entry(pool.url()));
    command.arguments.insert(command.arguments.end(), {"--algo", "kawpow"});
    const Process miner(command);
    ASSERT_TRUE(pool.wait_for_valid_shares(1));
    EXPECT_EQ(pool.record().logins.at(0), (Login{.user = "wallet.rig", .password = "x"}));

    // The program changes every three blocks: to the next, back as in a reorganisation, and far ahead.
    for (const std::uint64_t block : {3, 2, 7000}) {
        ASSERT_TRUE(pool.wait_for_share_of(pool.send_job({.block = block}))) << block;
    }
    pool.set_extranonce("00ff01");
    ASSERT_TRUE(pool.wait_for_share_of(pool.send_job({.clean = false})));
    ASSERT_TRUE(recovers_from(pool, [&] { pool.drop(); }));
    expect_clean_stop(miner);
    expect_no_invalid_or_duplicate_share(pool);
}

TEST(Detection, OutwaitsPoolsThatIgnoreAWrongGreetingAndRemembersWhatWorked) {
    std::deque<ScriptedPool> pools;
    std::string entries;
    for (const Dialect dialect :
         {Dialect::ethereum_stratum_2, Dialect::ethereum_stratum_1, Dialect::eth_proxy, Dialect::classic}) {
        pools.emplace_back(PoolOptions{.dialect = dialect, .ignores_wrong_dialect = true});
        entries += pool_entry(with_scheme("stratum", pools.back().url()), {impatient});
    }
    visit_each(pools, mine_command(entries), [&](std::size_t place, const Process& /*miner*/) {
        ScriptedPool& pool = pools[place];
        const PoolRecord before = pool.record();
        ASSERT_TRUE(recovers_from(pool, [&] { pool.drop(); }));
        EXPECT_EQ(greeting_on(pool.record(), before.connections + 1),
                  greeting_on(before, before.shares.front().connection));
    });
}

TEST(Detection, ServesUrlsAsPoolPagesGiveThemOnTheCommandLine) {
    std::deque<ScriptedPool> pools;
    Command command = mine_command("");
    command.arguments = {"mine", "--algo", "ethash", "--backend", "cpu", "--device-option", "threads=1"};
    command.environment["SSL_CERT_FILE"] = "ca.pem";
    const auto add = [&](const std::string& scheme, const PoolOptions& options) {
        const std::string url = pools.emplace_back(options).url("0xAb.rig%2e1:p%40ss") + "/me%40mail.example";
        command.arguments.insert(command.arguments.end(), {"-P", with_scheme(scheme, url)});
    };
    add("stratum+tcp", {.dialect = Dialect::eth_proxy});
    add("stratum+ssl", {.dialect = Dialect::ethereum_stratum_1, .certificate = trusted_certificate()});
    add("stratums", {.dialect = Dialect::classic, .certificate = trusted_certificate()});
    visit_each(pools, command);

    EXPECT_EQ(greeting_on(pools[0].record(), 1), "eth_submitLogin");
    EXPECT_EQ(pools[0].record().logins.back(), (Login{"0xAb/me@mail.example", "rig.1", "p@ss"}));
    EXPECT_EQ(pools[1].record().logins.back(),
              (Login{.user = "0xAb.rig.1/me@mail.example", .password = "p@ss"}));
}

}  // namespace
}  // namespace adit::test
