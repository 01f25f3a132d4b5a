#include "pools/harness.hpp"

namespace adit::test {
namespace {

TEST(Shares, AreNotRepeatedForAResentJobOrAfterAReconnect) {
    ScriptedPool pool;
    const Process miner(mine_command(pool_entry(pool.url())));
    constexpr std::size_t batch = 5;
    ASSERT_TRUE(pool.wait_for_valid_shares(batch));
    pool.resend_job();
    ASSERT_TRUE(pool.wait_for_more_valid_shares(batch));
    pool.set_hashes_per_share(16);
    ASSERT_TRUE(pool.wait_for_share_of(pool.send_job({.clean = false, .same_header = true})));
    ASSERT_TRUE(pool.wait_for_more_valid_shares(batch));
    ASSERT_TRUE(recovers_from(pool, [&] { pool.drop(); }));
    ASSERT_TRUE(pool.wait_for_more_valid_shares(batch));
    expect_clean_stop(miner);
    expect_no_invalid_or_duplicate_share(pool);
}

TEST(Shares, FollowAnExtranonceOfAnyLengthAndADifficultyFromTheNextJobOn) {
    std::deque<ScriptedPool> pools;
    std::string entries;
    for (const Dialect dialect : {Dialect::ethereum_stratum_1, Dialect::ethereum_stratum_2}) {
        entries += pool_entry(pools.emplace_back(PoolOptions{.dialect = dialect, .extranonce = "00f"}).url());
    }
    visit_each(pools, mine_command(entries), [&](std::size_t place, const Process& miner) {
        ScriptedPool& pool = pools[place];
        double hashes = 32;
        for (const char* extranonce : {"7", "", "ffffff", "0000", "0123456789", "ffffffffffffff"}) {
            SCOPED_TRACE(extranonce);
            hashes = 48 - hashes;
            pool.set_extranonce(extranonce);
            pool.set_hashes_per_share(hashes);
            // These, and late ones after the new job, are valid only by the old job's terms.
            ASSERT_TRUE(pool.wait_for_more_valid_shares(3));
            ASSERT_TRUE(pool.wait_for_share_of(pool.send_job({.clean = false})));
        }
        // The last job has few nonces, so the shares end and both sides' counts must meet.
        const std::size_t solutions = pool.count_solutions();
        const std::string last = pool.record().shares.back().job;
        ASSERT_TRUE(pool.wait_until(
            [&](const PoolRecord& seen) { return seen.valid_shares_for(last) == solutions; }));
        EXPECT_TRUE(eventually([&] {
            return count_occurrences(miner.err(), "share accepted at " + pool.url("")) ==
                   pool.record().shares.size();
        }));
        EXPECT_EQ(pool.record().connections, 1U);
    });
}

TEST(Shares, ThatAreAllRejectedPointToTheAlgorithm) {
    // From this block on, a seed means one dataset to Ethash and another to this chain.
    const ScriptedPool pool(
        {.algorithm = algorithms::Algorithm("etchash-mordor"), .block = 2'520'000, .hashes_per_share = 64});
    const Process miner(mine_command(pool_entry(pool.url())));
    ASSERT_TRUE(miner.wait_for_text("the pool probably mines another algorithm, so check --algo"));
    expect_clean_stop(miner);
    EXPECT_GE(pool.record().count(Judgement::invalid), 5U);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "rejected (low difficulty share: ", miner.out());
}

}  // namespace
}  // namespace adit::test
