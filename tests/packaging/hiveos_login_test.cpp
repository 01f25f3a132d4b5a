// A flight sheet's wallet template, through h-config.sh, as Adit then reads it.
#include "e2e/fixture_rig.hpp"

#include <gtest/gtest.h>

namespace adit::test {
namespace {

Outcome check_flight_sheet(const std::string& wallet_template, const std::string& url = "pool.example:1") {
    return run({.arguments = {"-c", R"(. "$0" && "$1" config check rig.yaml)",
                              ADIT_SOURCE_DIR "/packaging/hiveos/h-config.sh", adit_binary()},
                .environment = {{"CUSTOM_CONFIG_FILENAME", "rig.yaml"},
                                {"CUSTOM_LOG_BASENAME", "adit"},
                                {"CUSTOM_URL", url},
                                {"CUSTOM_TEMPLATE", wallet_template}},
                .program = "/bin/bash"});
}

TEST(HiveOsLogin, IsSplitOnlyWhereAWorkerBegins) {
    for (const auto& [wallet_template, user, worker] : std::vector<std::array<std::string, 3>>{
             {"account", "account", ""},
             {"account.rig1", "account", "rig1"},
             {"a%41`b.rig1", "a%41`b", "rig1"},
             {"me@mail.example", "me@mail.example", ""},
             {"me@mail.example.rig1", "me@mail.example", "rig1"},
             {"account.rig1/me@mail.example", "account.rig1/me@mail.example", ""},
             {"ETC:account.rig1#abcd-1234", "ETC:account.rig1#abcd-1234", ""}}) {
        const Outcome checked = check_flight_sheet(wallet_template);
        EXPECT_HAS(checked.out,
                   "user: " + user + "\n    " + (worker.empty() ? "timeouts" : "worker: " + worker + "\n"));
    }
}

TEST(HiveOsLogin, MayBeInThePoolsUrlTooButMustBeTheSameAndMustBeThere) {
    const std::string url = "stratum://account.rig1@pool.example:1";
    EXPECT_HAS(check_flight_sheet("account.rig1", url).out, "worker: rig1");
    EXPECT_HAS(check_flight_sheet("", url).out, "worker: rig1");
    EXPECT_HAS(check_flight_sheet("other.rig1", url).err, "the url gives a different one");
    EXPECT_HAS(check_flight_sheet("").err, "has no login");
    EXPECT_HAS(check_flight_sheet("%WAL%.rig1").err, "placeholder");
}

}  // namespace
}  // namespace adit::test
