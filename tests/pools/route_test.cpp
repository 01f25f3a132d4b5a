// How the miner reaches a pool, and which pools it will not talk to.
#include "pools/harness.hpp"
#include "pools/socks_proxy.hpp"

namespace adit::test {
namespace {

TEST(Tls, RefusesCertificatesThatDoNotProveThePool) {
    const Certificate stranger = Certificate::authority();
    struct Case {
        Certificate certificate;
        PoolKeys keys;
        std::string reason;
        std::string host = "127.0.0.1";
        Dialect dialect = Dialect::ethereum_stratum_1;
    };
    const std::vector<Case> cases{
        {Certificate::self_signed(loopback_names), {}, "self-signed certificate"},
        {stranger.issue(loopback_names),
         {},
         "unable to get local issuer certificate",
         "localhost",
         Dialect::getwork},
        {trusted_certificate("DNS:other.example"), {}, "hostname mismatch", "localhost"},
        {trusted_certificate("DNS:localhost"), {trusting}, "IP address mismatch"},
        {trusted_certificate(loopback_names, -1), {trusting}, "certificate has expired"},
        // A pool's own trust replaces the system's, which would accept these two.
        {trusted_certificate(), {{"ca_file", "stranger.pem"}}, "unable to get local issuer certificate"},
        {trusted_certificate(), {{"fingerprint", stranger.fingerprint()}}, "does not have the fingerprint"},
    };
    std::deque<ScriptedPool> pools;
    std::string entries;
    for (const Case& each : cases) {
        pools.emplace_back(
            PoolOptions{.dialect = each.dialect, .certificate = each.certificate, .first_job = false});
        entries += pool_entry(with_host(each.host, pools.back().url()), each.keys);
    }
    Command command = mine_command(entries);
    command.environment["SSL_CERT_FILE"] = "ca.pem";
    command.files["stranger.pem"] = stranger.pem();
    const Process miner(command);

    for (std::size_t place = 0; place < cases.size(); ++place) {
        SCOPED_TRACE(cases[place].reason);
        // The second shows that a refusal does not strike the pool off the list.
        ASSERT_TRUE(
            pools[place].wait_until([](const PoolRecord& seen) { return seen.failed_handshakes >= 2; }));
        EXPECT_TRUE(pools[place].record().requests.empty());
        const std::string log = miner.err();
        const auto start = log.find(":" + std::to_string(pools[place].port()) + ": ");
        ASSERT_NE(start, std::string::npos);
        EXPECT_PRED_FORMAT2(testing::IsSubstring, cases[place].reason,
                            log.substr(start, log.find('\n', start) - start));
    }
    expect_clean_stop(miner);
}

TEST(Tls, TrustsTheSystemStoreACaFileOrAFingerprintAndSendsTheServerName) {
    const Certificate own = Certificate::self_signed(loopback_names);
    const Certificate misnamed = Certificate::self_signed("DNS:other.example");
    std::deque<ScriptedPool> pools;
    for (const Certificate& certificate : {trusted_certificate(), own, misnamed}) {
        pools.emplace_back(PoolOptions{.certificate = certificate});
    }
    Command command = mine_command(
        pool_entry(with_host("localhost", pools[0].url())) +
        pool_entry(pools[1].url(), {{"ca_file", "own.pem"}}) +
        pool_entry(with_host("localhost", pools[2].url()), {{"fingerprint", misnamed.fingerprint()}}));
    command.environment["SSL_CERT_FILE"] = "ca.pem";
    command.files["own.pem"] = own.pem();
    visit_each(pools, command);

    EXPECT_EQ(pools[0].record().server_names.at(0), "localhost");
    EXPECT_EQ(pools[1].record().server_names.at(0), "") << "an address is no server name";
    EXPECT_EQ(pools[2].record().server_names.at(0), "localhost");
}

TEST(Proxy, CarriesStratumTlsAndGetworkAndResolvesNamesItself) {
    const SocksProxy open;
    const SocksProxy guarded("first.last:p@ss");
    const PoolKeys::value_type login{"proxy", guarded.url("first.last:p%40ss")};
    const ScriptedPool locked_out;
    std::deque<ScriptedPool> pools;
    pools.emplace_back();
    pools.emplace_back(PoolOptions{.certificate = trusted_certificate("DNS:localhost")});
    pools.emplace_back(PoolOptions{.dialect = Dialect::getwork});
    visit_each(pools,
               mine_command(pool_entry(locked_out.url(), {{"proxy", guarded.url("first.last:wrong")}}) +
                            pool_entry(pools[0].url(), {{"proxy", open.url()}}) +
                            pool_entry(with_host("localhost", pools[1].url()), {login, trusting}) +
                            pool_entry(pools[2].url(""), {login})));

    EXPECT_EQ(locked_out.record().connections, 0U) << "the miner went round a proxy that refused it";
    EXPECT_EQ(open.hosts_asked_for(), std::set<std::string>{"127.0.0.1"});
    EXPECT_EQ(guarded.hosts_asked_for(), (std::set<std::string>{"localhost", "127.0.0.1"}));
    EXPECT_EQ(pools[1].record().server_names.at(0), "localhost");
}

TEST(Ipv6, ReachesStratumTlsAndGetwork) {
    if (!has_ipv6_loopback()) {
        GTEST_SKIP() << "this machine has no IPv6 loopback address";
    }
    std::deque<ScriptedPool> pools;
    pools.emplace_back(PoolOptions{.ipv6 = true});
    pools.emplace_back(PoolOptions{.certificate = trusted_certificate(), .ipv6 = true});
    pools.emplace_back(PoolOptions{.dialect = Dialect::getwork, .ipv6 = true});
    visit_each(pools, mine_command(pool_entry(pools[0].url()) + pool_entry(pools[1].url(), {trusting}) +
                                   pool_entry(pools[2].url(""))));
}

TEST(Redirect, GoesToTheSameHostOrAnAllowedOneAndNoOther) {
    const std::array dialects{Dialect::ethereum_stratum_1, Dialect::ethereum_stratum_2};
    std::deque<ScriptedPool> pools;
    std::string entries;
    for (const Dialect dialect : dialects) {
        entries += pool_entry(pools.emplace_back(PoolOptions{.dialect = dialect}).url());
        entries += pool_entry(pools.emplace_back(PoolOptions{.dialect = dialect}).url(),
                              {{"redirect_hosts", "[localhost]"}});
    }
    // The host is another only in name, so that even a miner that wrongly follows stays on loopback.
    visit_each(pools, mine_command(entries), [&](std::size_t place, const Process& miner) {
        ScriptedPool& pool = pools[place];
        const ScriptedPool target({.dialect = dialects.at(place / 2)});
        pool.redirect("localhost", target.port());
        if (const bool allowed = place % 2 == 1; !allowed) {
            ASSERT_TRUE(
                miner.wait_for_text("refused a redirect to localhost:" + std::to_string(target.port())));
            ASSERT_TRUE(pool.wait_for_share_of(pool.send_job()));
            EXPECT_EQ(target.record().connections, 0U);
            pool.redirect("127.0.0.1", target.port());
        }
        ASSERT_TRUE(target.wait_for_valid_shares(2));
        expect_no_invalid_or_duplicate_share(target);
    });
}

TEST(Redirect, NeverDropsTlsOrItsChecks) {
    ScriptedPool pool({.certificate = trusted_certificate()});
    const ScriptedPool plain;
    const ScriptedPool impostor({.certificate = Certificate::self_signed(loopback_names)});
    const Process miner(
        mine_command(pool_entry(pool.url(), {trusting, {"timeouts", "{connect: 1s, response: 1h}"}})));
    ASSERT_TRUE(pool.wait_for_valid_shares(1));

    for (const ScriptedPool* target : {&plain, &impostor}) {
        ASSERT_TRUE(recovers_from(pool, [&] { pool.redirect("127.0.0.1", target->port()); }));
        EXPECT_GT(target->record().connections, 0U);
        EXPECT_EQ(target->record().requests_for("mining.subscribe"), 0U);
    }
    expect_clean_stop(miner);
}

}  // namespace
}  // namespace adit::test
