#include "pools/url.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <tuple>

namespace adit::pools {
namespace {

std::tuple<std::string, std::string, std::string> login_of(const std::string& login) {
    const auto url = parse_pool_url("stratum://" + login + "@pool.example:1");
    return {url.user, url.worker, url.password};
}

TEST(PoolUrl, HasEveryPart) {
    const auto url = parse_pool_url("Stratum1+SSL://0xAb.rig:secret@EU1.Pool.example:5555/rig/me%40mail");
    EXPECT_EQ(url, (PoolUrl{"stratum1+ssl", Protocol::eth_proxy, true, "0xAb", "rig", "secret",
                            "eu1.pool.example", 5555, "/rig/me@mail"}));
    EXPECT_EQ(display_name(url), "stratum1+ssl://eu1.pool.example:5555");
}

TEST(PoolUrl, SchemesMeanWhatTheyDoInEthminer) {
    using enum Protocol;
    std::vector<std::tuple<std::string, Protocol, bool>> schemes{
        {"stratum", detect, false}, {"stratums", detect, true},  {"stratumss", detect, true},
        {"http", getwork, false},   {"getwork", getwork, false}, {"https", getwork, true}};
    for (const auto& [name, protocol] : {std::pair{"stratum", classic_first},
                                         {"stratum1", eth_proxy},
                                         {"stratum2", ethereum_stratum_1},
                                         {"stratum3", ethereum_stratum_2}}) {
        for (const std::string transport : {"+tcp", "+tls", "+tls12", "+ssl"}) {
            schemes.emplace_back(name + transport, protocol, transport != "+tcp");
        }
    }
    for (const auto& [scheme, protocol, tls] : schemes) {
        const auto url = parse_pool_url(scheme + "://pool:1");
        EXPECT_EQ(std::pair(url.protocol, url.tls), std::pair(protocol, tls)) << scheme;
    }
}

TEST(PoolUrl, TakesTheSchemesOfOtherMinersOrNone) {
    using enum Protocol;
    for (const auto& [start, protocol, tls] : std::vector<std::tuple<std::string, Protocol, bool>>{
             {"", detect, false},
             {"tcp://", detect, false},
             {"ssl://", detect, true},
             {"ethproxy+ssl://", eth_proxy, true},
             {"ethstratum+tcp://", ethereum_stratum_1, false},
             {"nicehash+ssl://", ethereum_stratum_1, true},
             {"stratum+http://", getwork, false}}) {
        auto url = parse_pool_url(start + "pool:1");
        EXPECT_EQ(std::tuple(url.protocol, url.tls, url.host), std::tuple(protocol, tls, "pool")) << start;
        turn_on_tls(url);
        EXPECT_TRUE(url.tls);
        EXPECT_EQ(parse_pool_url(without_login(url)), url) << start;
    }
}

TEST(PoolUrl, TheLastDelimitersSplitTheLogin) {
    EXPECT_EQ(login_of("user"), std::tuple("user", "", ""));
    EXPECT_EQ(login_of("user:pass.word"), std::tuple("user", "", "pass.word"));
    EXPECT_EQ(login_of("first.last.rig"), std::tuple("first.last", "rig", ""));
    EXPECT_EQ(login_of("user.rig:me@mail.example"), std::tuple("user", "rig", "me@mail.example"));
    EXPECT_EQ(login_of("user:a/b+c"), std::tuple("user", "", "a/b+c"));
}

TEST(PoolUrl, BackticksAndPercentSignsEscapeDelimiters) {
    EXPECT_EQ(login_of("`account.1234`.rig:`a:b`"), std::tuple("account.1234", "rig", "a:b"));
    EXPECT_EQ(login_of("account%2e1234:a%3Ab%60"), std::tuple("account.1234", "", "a:b`"));
    EXPECT_EQ(login_of("user:100%-%4"), std::tuple("user", "", "100%-%4"));
}

TEST(PoolUrl, APrefixStaysWithItsWallet) {
    const std::string address = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed";
    const std::string other_coin(34, 'T');
    for (const auto& whole : {"ETC:" + address + ".rig1#abcd-1234", "solo:" + address, "kaspa:" + other_coin,
                              "TRX:" + other_coin + ".rig1#abcd"}) {
        EXPECT_EQ(login_of(whole), std::tuple(whole, "", ""));
        EXPECT_EQ(login_of(whole + ":x"), std::tuple(whole, "", "x"));
    }
    EXPECT_EQ(login_of("solo:" + address + ".rig1:x"), std::tuple("solo:" + address, "rig1", "x"));
    EXPECT_EQ(login_of("ETC:alias.rig1:x"), std::tuple("ETC:alias", "rig1", "x"));
    EXPECT_EQ(login_of("BOB:secret"), std::tuple("BOB", "", "secret"));
    EXPECT_EQ(login_of("bob:" + other_coin), std::tuple("bob", "", other_coin));
    EXPECT_EQ(login_of("BOB:`" + address + "`"), std::tuple("BOB", "", address));
    EXPECT_EQ(login_of("bob.rig1:" + address), std::tuple("bob", "rig1", address));
}

TEST(PoolUrl, AnEmailAddressIsNotCut) {
    for (const std::string whole : {"me@mail.example", "first.last@mail.co.uk", "me@mail.corp.tech",
                                    "first.last@solo", "wallet.rig1/me@mail.example", "wallet.rig1/code"}) {
        EXPECT_EQ(login_of(whole), std::tuple(whole, "", ""));
    }
    EXPECT_EQ(login_of("me%40mail.example:x"), std::tuple("me@mail.example", "", "x"));
    EXPECT_EQ(login_of("me%40mail.example.rig1"), std::tuple("me@mail.example", "rig1", ""));
    EXPECT_EQ(login_of("me%40mail.com.shed"), std::tuple("me@mail.com", "shed", ""));
    EXPECT_EQ(login_of("`me@mail.tech`.shed"), std::tuple("me@mail.tech", "shed", ""));
    EXPECT_EQ(login_of("name%40solo.shed"), std::tuple("name@solo", "shed", ""));
}

TEST(PoolUrl, ThePasswordOfANodeOrProxyMayHoldColons) {
    EXPECT_EQ(parse_pool_url("http://me:a:b@node").password, "a:b");
    EXPECT_EQ(parse_proxy_address("ME:a.b:c@proxy:1").password, "a.b:c");
}

TEST(PoolUrl, XnsubDoesNotJoinTheLogin) {
    for (const std::string ending : {"/#xnsub", "#xnsub", "/#XNSUB#skipcbcheck"}) {
        EXPECT_EQ(parse_pool_url("stratum://me@pool:1" + ending), parse_pool_url("stratum://me@pool:1"));
    }
    EXPECT_EQ(parse_pool_url("stratum://me@pool:1/rig#code#xnsub").path, "/rig#code");
}

TEST(PoolUrlProperty, AfterAWorkerAPasswordIsWholeOrTheUrlIsRefused) {
    EXPECT_TRUE(rc::check([] {
        const auto password = *rc::gen::container<std::string>(rc::gen::elementOf(std::string{"aB1.:#/@"}));
        if (password.find(':') == std::string::npos) {
            RC_ASSERT(login_of("ETC.rig1:" + password) == std::tuple("ETC", "rig1", password));
        } else {
            RC_ASSERT_THROWS_AS(login_of("ETC.rig1:" + password), UrlError);
        }
    }));
}

TEST(PoolUrl, TakesIpv6InBrackets) {
    const auto url = parse_pool_url("stratum://user@[2001:DB8::1]:3333");
    EXPECT_EQ(url.host, "2001:db8::1");
    EXPECT_EQ(display_name(url), "stratum://[2001:db8::1]:3333");
    EXPECT_EQ(parse_pool_url("https://[::1]").port, 443);
}

TEST(PoolUrl, AnHttpPathStaysAsWritten) {
    const auto url = parse_pool_url("http://node/wallet/me%40mail?a=b#c");
    EXPECT_EQ(url.port, 80);
    EXPECT_EQ(url.path, "/wallet/me%40mail?a=b");
}

TEST(PoolUrl, ATrailingSlashDoesNotJoinTheLogin) {
    EXPECT_EQ(parse_pool_url("stratum://user@pool:1/").path, "");
}

TEST(PoolUrl, AnErrorNamesItsCauseAndQuotesNothing) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"exit", "\"exit\" pool"},
        {"stratum://exit", "\"exit\" pool"},
        {"user:secret@pool:1", "no scheme"},
        {"stratum4+tcp://user:secret@pool:1", "unknown scheme"},
        {"stratum2://user:secret@pool:1", "unknown scheme"},
        {"stratum://user:secret@:1", "no host"},
        {"stratum://user:secret@pool", "no port"},
        {"stratum://user:secret", "port is not"},
        {"stratum://user:secret@pool:0", "port is not"},
        {"stratum://user:secret@pool:65536", "port is not"},
        {"stratum://user:secret@::1:3333", "[ ]"},
        {"stratum://user:secret@[pool]:1", "neither"},
        {"stratum://user:secret@po ol:1", "neither"},
        {"stratum://user:`secret@pool:1", "backtick"},
        {"stratum://user:secret%0a@pool:1", "control"},
        {"http://pool:8888/secret/me@mail.example", "%40"},
        {"stratum://wallet.rig1:a:secret@pool:1", "several colons"},
        {"stratum://BOB:secret:b@pool:1", "several colons"},
        {"stratum://ETC:secret.rig1@pool:1", "could start a password"},
        {"stratum://etc:0x5aaeb6053f3e94c9b9a09f33669435e7ef1beaed@pool:1", "could start a password"},
        {"http://pool/a secret", "%20"},
        {"stratum://secret" + std::string(3000, 'a') + "@pool:1", "longer"},
    };
    for (const auto& [text, cause] : cases) {
        try {
            parse_pool_url(text);
            ADD_FAILURE() << "took " << text;
        } catch (const UrlError& error) {
            const std::string message = error.what();
            EXPECT_NE(message.find(cause), std::string::npos) << text << ": " << message;
            EXPECT_EQ(message.find("secret"), std::string::npos) << message;
        }
    }
}

}  // namespace
}  // namespace adit::pools
