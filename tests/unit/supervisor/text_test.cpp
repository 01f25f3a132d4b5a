#include "console/text.hpp"
#include "supervisor/account.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

namespace adit {
namespace {

using namespace std::chrono_literals;
using console::printable;

TEST(Printable, EscapesWhatATerminalWouldActOnAndNothingElse) {
    EXPECT_EQ(printable("a\033[2J\r\n\x7f"), R"(a\x1b[2J\x0d\x0a\x7f)");
    EXPECT_EQ(printable("\xc2\x9b"
                        "2J"),
              R"(\xc2\x9b2J)");
    EXPECT_EQ(printable(R"(größe "C:\x")"), R"(größe "C:\x")");
}

TEST(Printable, GivesOneLineOfValidUtf8ForAnyBytes) {
    EXPECT_TRUE(rc::check([](const std::string& bytes) {
        const std::string text = printable(bytes);
        RC_ASSERT(std::ranges::none_of(text, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }));
        RC_ASSERT(boost::json::parse(boost::json::serialize(boost::json::value(text))).as_string() == text);
        RC_ASSERT(printable(text) == text);
    }));
}

TEST(Scaled, PicksThePrefix) {
    EXPECT_EQ(console::hashrate_text(0), "0.0 H/s");
    EXPECT_EQ(console::hashrate_text(355.24e6), "355.2 MH/s");
    EXPECT_EQ(console::hashrate_text(999.99e6), "1.00 GH/s");
}

TEST(Account, CountsEachVerdictAndBoundsTheReasons) {
    supervisor::Account account;
    account.add({.verdict = stratum::Verdict::accepted, .latency = 1ms});
    account.add({.verdict = stratum::Verdict::stale, .latency = 3ms});
    account.add({.verdict = stratum::Verdict::unanswered});
    account.add({.verdict = stratum::Verdict::rejected, .reason = "low difficulty"});
    EXPECT_EQ(account.text(),
              "1 accepted, 1 stale, 1 rejected (low difficulty: 1), 1 unanswered, latency 2.0 ms");
    for (int i = 0; i < 100; ++i) {
        account.add({.verdict = stratum::Verdict::rejected, .reason = "job " + std::to_string(i)});
    }
    EXPECT_EQ(account.reject_reasons.size(), supervisor::Account::max_reasons + 1);
}

}  // namespace
}  // namespace adit
