#include "pools/secrets.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace adit::pools {
namespace {

std::string quoted(const std::string& words, const std::string& password) {
    return Secrets{{.password = password}}.quote(words);
}

TEST(Secrets, APasswordIsMaskedInEveryFormOfAnEcho) {
    for (const std::string echo :
         {R"(p@ss "w/ö\rd<1>)", R"(P@SS "W/ö\RD<1>)", R"(p@ss \"w\/\u00f6\\rd\u003c1\u003e)",
          R"(p@ss \\\"w/\\u00F6\\\\rd<1>)", "p%40ss%20%22w%2F%C3%B6%5Crd%3C1%3E",
          "p%2540ss+%2522w%252f%25c3%25b6%255crd%253c1%253e", R"(p&#64;ss &quot;w&#x2F;ö\rd&lt;1&gt;)",
          R"(p@ss "w/\xc3\xb6\\rd<1>)", "cEBzcyAidy/DtlxyZDwxPg==", "704073732022772fc3b65c72643c313e"}) {
        EXPECT_EQ(quoted("got [" + echo + "], sorry", R"(p@ss "w/ö\rd<1>)"), "got [***], sorry") << echo;
    }
    EXPECT_EQ(quoted(R"([a\ud83d\ude00b])", "a\U0001F600b"), "[***]");
}

TEST(Secrets, AnEchoThatWasCutIsMasked) {
    const std::string password = "correct-horse-battery";
    EXPECT_EQ(quoted("near 'correct-ho' in line 1", password), "near '***' in line 1");
    EXPECT_EQ(quoted("near 't-horse-b'", password), "near '***'");
    EXPECT_EQ(quoted("got corr... and ...tery!", password), "got ***... and ...***!");
    EXPECT_EQ(quoted("got corre", password), "got ***");
    EXPECT_EQ(quoted(std::string(197, '.') + password + " and more", password),
              std::string(197, '.') + "***...");
}

TEST(Secrets, OtherWordsAreLeftAlone) {
    EXPECT_EQ(quoted("0x12 expired, password 'x'", "x"), "0x12 expired, password '***'");
    EXPECT_EQ(quoted("user:PASS1", "pass"), "user:***1");
    EXPECT_EQ(quoted(R"(corrupt 100% \ &# %4)", "correct-horse"), R"(corrupt 100% \ &# %4)");
    EXPECT_EQ(Secrets{parse_pool_url("stratum://me@pool:1/garage")}.quote("me/garage"), "me/garage");
}

TEST(Secrets, ANodesPathQueryAndBasicCredentialsAndAProxysPasswordAreMasked) {
    const auto url = parse_pool_url("https://me:hunter2@node/v3/k3y%2Fof-the-node?id=t0ken");
    const Secrets secrets{url, "of the proxy"};
    EXPECT_EQ(basic_credentials(url), "bWU6aHVudGVyMg==");
    EXPECT_EQ(secrets.quote("POST /v3/k3y%2Fof-the-node?id=t0ken, Basic bWU6aHVudGVyMg==."),
              "POST ***, Basic ***.");
    EXPECT_EQ(secrets.quote("key 'k3y/of-the-node' or 't0ken' in v3"), "key '***' or '***' in v3");
    EXPECT_EQ(secrets.quote("[of the proxy]"), "[***]");
}

TEST(SecretsProperty, AnyMixOfEscapesOverAnyLongPartIsMasked) {
    EXPECT_TRUE(rc::check([] {
        const auto password =
            *rc::gen::container<std::string>(20, rc::gen::elementOf(std::string{"abXY019 @/:\"<+-"}));
        const auto part =
            password.substr(*rc::gen::inRange<std::size_t>(0, 14), *rc::gen::inRange<std::size_t>(6, 21));
        std::string echo;
        for (const char c : part) {
            const auto hex = to_hex(bytes_of({&c, 1}));
            echo +=
                *rc::gen::element(std::string{c}, "%" + hex, "%25" + hex, "\\u00" + hex, "&#x" + hex + ";");
        }
        RC_ASSERT(quoted("(" + echo + ")", password) == "(***)");
    }));
}

}  // namespace
}  // namespace adit::pools
