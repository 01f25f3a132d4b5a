#include "devices/card_worker.hpp"

#include <gtest/gtest.h>

namespace adit::devices {
namespace {

using namespace std::chrono_literals;

TEST(RestartPolicy, BacksOffThenGivesUpUnlessAWorkerLasted) {
    RestartPolicy policy;
    EXPECT_EQ(policy.after_failure(1s), 1s);
    EXPECT_EQ(policy.after_failure(1s), 2s);
    EXPECT_EQ(policy.after_failure(1h), 1s);
    EXPECT_EQ(policy.after_failure(1s), 2s);
    EXPECT_EQ(policy.after_failure(1s), std::nullopt);
}

}  // namespace
}  // namespace adit::devices
