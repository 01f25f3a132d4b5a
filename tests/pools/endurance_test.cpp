#include "pools/harness.hpp"

#include <csignal>
#include <iostream>
#include <span>

namespace adit::test {
namespace {

/// True once the miner has read all that was sent before.
bool ping(ScriptedPool& pool) {
    std::size_t checked = 0;
    const bool counted = pool.wait_until([&](const PoolRecord& seen) {
        checked = seen.requests.size();
        return true;
    });
    pool.send_raw(R"({"id":0,"method":"client.get_version"})"
                  "\n");
    return counted && pool.wait_until([&](const PoolRecord& seen) {
        return std::ranges::any_of(std::span(seen.requests).subspan(checked),
                                   [](const Request& each) { return each.method.empty(); });
    });
}

/// A tenth as many steps go first, to fill the miner's bounded caches.
void expect_flat_usage(const Process& miner, ScriptedPool& pool, std::size_t steps,
                       const std::function<bool()>& step) {
    std::vector<pid_t> workers;
    const auto run_and_measure = [&](std::size_t count, Usage& usage) {
        for (std::size_t i = 0; i < count; ++i) {
            ASSERT_TRUE(step()) << "step " << i;
        }
        ASSERT_TRUE(pool.wait_for_share_of(pool.send_job()));
        // A search for cards has children of its own for a moment.
        ASSERT_TRUE(eventually([&] {
            const bool was_alone = miner.children() == workers;
            usage = usage_of(miner);
            return was_alone && miner.children() == workers;
        }));
    };
    // Each process then holds the next epoch's light cache too.
    ASSERT_TRUE(miner.wait_for_text("the next epoch's DAG is ready"));
    ASSERT_TRUE(eventually([&] { return (workers = miner.children()).size() == 1; }));
    // Each reload brings a search for cards, and the first on each thread takes memory that later ones reuse.
    for (int reloads = 0; reloads < 6; ++reloads) {
        miner.signal(SIGHUP);
        std::this_thread::sleep_for(std::chrono::seconds(1));
    }
    Usage before;
    Usage after;
    ASSERT_NO_FATAL_FAILURE(run_and_measure(steps / 10, before));
    ASSERT_NO_FATAL_FAILURE(run_and_measure(steps, after));
    std::cout << pool.url("") << ": " << before.kib << " -> " << after.kib << " KiB, " << before.descriptors
              << " -> " << after.descriptors << " descriptors\n";
    constexpr long allocator_slack_kib = 256;
    EXPECT_LE(after.kib, before.kib + allocator_slack_kib);
    EXPECT_EQ(after.descriptors, before.descriptors);
    expect_clean_stop(miner);
    expect_no_invalid_or_duplicate_share(pool);
}

TEST(FullEndurance, AThousandReconnectsLeaveMemoryAndDescriptorsFlat) {
    for (const bool tls : {false, true}) {
        ScriptedPool pool({.certificate = tls ? std::optional(trusted_certificate()) : std::nullopt});
        const std::string url = with_host("localhost", pool.url());
        const Process miner(mine_on_fixture_command(pool_entry(url, tls ? PoolKeys{trusting} : PoolKeys{})));
        std::size_t logins = 1;
        expect_flat_usage(miner, pool, 1000, [&] {
            pool.drop();
            // The answer to a ping shows that the job has arrived, which keeps the back-off at its first
            // step.
            return pool.wait_for_logins(++logins) && ping(pool);
        });
    }
}

TEST(FullEndurance, AHundredThousandJobsLeaveMemoryAndDescriptorsFlat) {
    ScriptedPool pool;
    const Process miner(mine_on_fixture_command(pool_entry(pool.url())));
    // Without the ping, jobs would arrive several to a read and only the last of each be acted on.
    expect_flat_usage(miner, pool, 100'000, [&] {
        pool.send_job();
        return ping(pool);
    });
    EXPECT_GE(count_occurrences(miner.err(), "epoch 0,"), 100'000U);
    EXPECT_EQ(pool.record().connections, 1U);
}

}  // namespace
}  // namespace adit::test
