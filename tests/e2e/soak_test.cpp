#include "e2e/checks.hpp"
#include "e2e/fixture_rig.hpp"

#include <csignal>
#include <random>

namespace adit::test {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t cards = 16;

/// Sixteen cards under seeded, random abuse.
class Soak : public testing::Test {
protected:
    /// One event every half second.
    void abuse_for(std::chrono::seconds length) {
        for (auto event = 0ms; event < length && miner.running(); event += 500ms) {
            const auto roll = random() % 20;
            if (roll < 5) {
                signal_a_worker(roll == 0 ? SIGSTOP : SIGKILL);
            } else if (roll < 6) {
                pool.drop();
            } else if (roll < 9) {
                reload(options_for(random() % cards, "memory_mib: 1500") + "- {match: {pci: '" +
                       card_address(random() % cards) + "'}, enabled: false}\n");
            } else if (roll < 10) {
                pool.send_job({.block = random() % 3 * epoch_blocks, .clean = false});
            } else if (roll < 15) {
                pool.send_job({.clean = roll % 2 == 0, .same_header = roll == 10});
            }
            std::this_thread::sleep_for(500ms);
        }
    }

    /// Until every card has sent a share again.
    [[nodiscard]] bool recovers() {
        reload("");
        const std::string log = miner.err();
        for (std::size_t card = 0; card < cards; ++card) {
            const std::string line = "gpu" + std::to_string(card) + ": share accepted";
            if (!miner.wait_for_text(line, count_occurrences(log, line) + 1, 3min)) {
                return false;
            }
        }
        return eventually([&] { return miner.children().size() == cards; });
    }

    void expect_clean_end() {
        miner.signal(SIGTERM);
        EXPECT_EQ(miner.wait_for_exit(), 0);
        expect_no_bad_share(pool);
        EXPECT_LACKS(miner.err(), "wrong result");
        EXPECT_LACKS(miner.err(), "finds results for only");
        EXPECT_LACKS(miner.err(), "Sanitizer");
    }

    void signal_a_worker(int signal) {
        if (const std::vector<pid_t> workers = miner.children(); !workers.empty()) {
            kill(workers[random() % workers.size()], signal);
        }
    }

    void reload(const std::string& more_rules) {
        std::filesystem::rename(miner.folder().write("next.yaml", rig.rig_file() + more_rules),
                                miner.folder().path() / "rig.yaml");
        miner.signal(SIGHUP);
    }

    std::mt19937 random{7};
    ScriptedPool pool{{.hashes_per_share = 16}};
    const FixtureRig rig{.native_cards = card_addresses(cards),
                         .rules = "- options: {rest_ms: 100}\n",
                         .settings = "healing: {hang_timeout: 10s, quarantine_time: 2s}"};
    const Process miner{rig.mine(pool.url())};
};

TEST_F(Soak, ARigComesThroughKillsDropsReloadsAndEpochChanges) {
    ASSERT_TRUE(pool.wait_for_valid_shares(1));
    abuse_for(20s);
    ASSERT_TRUE(recovers());
    expect_clean_end();
}

using FullSoak = Soak;

TEST_F(FullSoak, HalfAnHourOfThatLeavesMemoryAndDescriptorsFlat) {
    ASSERT_TRUE(pool.wait_for_valid_shares(1));
    abuse_for(5min);
    ASSERT_TRUE(recovers());
    const Usage early = usage_of(miner);
    abuse_for(25min);
    ASSERT_TRUE(recovers());
    const Usage late = usage_of(miner);
    std::cout << pool.record().count(Judgement::valid) << " valid shares, "
              << count_occurrences(miner.err(), ": Card at") << " workers, " << pool.record().connections
              << " connections, " << count_occurrences(miner.err(), "reloaded") << " reloads; " << early.kib
              << " to " << late.kib << " KiB, " << early.descriptors << " to " << late.descriptors
              << " descriptors\n";
    EXPECT_LT(late.kib, early.kib + 4096);
    // Each process holds one or two light caches, depending on the last changes of epoch.
    EXPECT_LE(late.descriptors, early.descriptors + cards + 2);
    expect_clean_end();
}

}  // namespace
}  // namespace adit::test
