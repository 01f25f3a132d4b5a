#include "e2e/checks.hpp"
#include "e2e/fixture_rig.hpp"

#include <gtest/gtest.h>

#include <csignal>

namespace adit::test {
namespace {

TEST(FullKawPowMining, AGpuMinesThroughTwentyProgramsAnEpochChangeAndAStepBack) {
    if (!has_gpu()) {
        GTEST_SKIP() << "no GPU";
    }
    constexpr std::uint64_t first_height = 4'700'001;
    constexpr std::uint64_t program_blocks = 3;
    constexpr std::uint64_t next_epoch_height = 4'702'500;
    ScriptedPool pool(
        {.algorithm = algorithms::Algorithm("kawpow"), .block = first_height, .hashes_per_share = 0x1p23});
    const Process miner({.arguments = {"mine", "-c", "rig.yaml"},
                         .files = {{"rig.yaml", "algorithm: kawpow\npools:\n- url: " + pool.url() + "\n"}}});
    ASSERT_TRUE(pool.wait_for_valid_shares(1));

    for (std::uint64_t height = first_height + 1; height <= first_height + 20 * program_blocks; ++height) {
        ASSERT_TRUE(pool.wait_for_share_of(pool.send_job({.block = height}))) << "height " << height;
    }
    for (const std::uint64_t height : {next_epoch_height - 1, next_epoch_height, next_epoch_height - 1}) {
        ASSERT_TRUE(pool.wait_for_share_of(pool.send_job({.block = height}))) << "height " << height;
    }

    miner.signal(SIGINT);
    EXPECT_EQ(miner.wait_for_exit(), 0);
    expect_no_bad_share(pool);
    EXPECT_HAS(miner.err(), "DAG for epoch 626");
    EXPECT_HAS(miner.err(), "DAG for epoch 627");
    EXPECT_LACKS(miner.err(), "wrong result");
    EXPECT_LACKS(miner.err(), "restarting");
    std::cout << miner.out();
}

}  // namespace
}  // namespace adit::test
