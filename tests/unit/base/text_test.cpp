#include "base/text.hpp"
#include "base/format.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

namespace adit {
namespace {

using namespace std::chrono_literals;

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
    EXPECT_EQ(hashrate_text(0), "0.0 H/s");
    EXPECT_EQ(hashrate_text(355.24e6), "355.2 MH/s");
    EXPECT_EQ(hashrate_text(999.99e6), "1.00 GH/s");
}

}  // namespace
}  // namespace adit
