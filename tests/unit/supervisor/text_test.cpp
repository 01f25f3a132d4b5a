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
    using stratum::Verdict;
    using supervisor::enter;
    watch::Shares account;
    enter(account, {.verdict = Verdict::accepted, .latency = 1ms});
    enter(account, {.verdict = Verdict::stale, .latency = 3ms});
    enter(account, {.verdict = Verdict::unanswered});
    for (int i = 0; i < 100; ++i) {
        enter(account, {.verdict = Verdict::rejected, .reason = "job " + std::to_string(i)});
    }
    EXPECT_EQ(std::tuple(account.accepted, account.stale, account.unanswered, account.rejected),
              std::tuple(1, 1, 1, 100));
    EXPECT_EQ(account.total_latency / account.answers, 2ms);
    EXPECT_EQ(account.reject_reasons.at("other reasons"), 100 - supervisor::max_reject_reasons);
}

}  // namespace
}  // namespace adit
