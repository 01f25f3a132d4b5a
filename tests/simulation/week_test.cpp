// A week of a rig of 12 cards and three pools, through random faults that overlap and pass.
#include "base/log.hpp"
#include "simulation/simulated_rig.hpp"

#include <gtest/gtest.h>

namespace adit::test {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

constexpr Duration limit = 2min;
constexpr const char* named_card = "0000:08:00.0";

/// Brings faults to each pool, to each card and to the drivers, independently of one another.
class RandomFaults {
public:
    RandomFaults(SimulatedRig& rig, std::uint64_t seed) : machine_(rig.machine), random_(seed) {
        for (SimulatedPool& pool : machine_.pools) {
            repeat(40min, [this, &pool] { return pool_fault(pool); });
        }
        for (SimulatedCard& card : machine_.cards) {
            repeat(4h, [this, &card] { return card_fault(card); });
        }
        repeat(4h, [this] { return driver_fault(); });
    }

    std::size_t count = 0;

private:
    struct Fault {
        Duration length;
        std::function<void()> end;
    };

    void repeat(Duration mean_gap, const std::function<Fault()>& begin) {
        const double gap = std::exponential_distribution(1 / Seconds(mean_gap).count())(random_);
        machine_.clock().after(std::chrono::duration_cast<Duration>(Seconds(gap)), [=, this] {
            const Fault fault = begin();
            ++count;
            machine_.clock().after(fault.length, [=, this] {
                fault.end();
                repeat(mean_gap, begin);
            });
        });
    }

    int pick(int first, int last) { return std::uniform_int_distribution(first, last)(random_); }

    /// As likely to last seconds as minutes.
    Duration length_up_to(Duration longest) {
        const double exponent = std::uniform_real_distribution(0.0, 1.0)(random_);
        return std::chrono::duration_cast<Duration>(2s * std::pow(Seconds(longest).count() / 2, exponent));
    }

    void note(const std::string& text) {
        log::info("at {:.0f} s: {}", Seconds(machine_.clock().now().time_since_epoch()).count(), text);
    }

    Fault pool_fault(SimulatedPool& pool) {
        const int fault = pick(1, static_cast<int>(PoolFault::alternates_epochs));
        note(fmt::format(
            "pool {} has fault {}",
            std::ranges::find(machine_.pools, &pool, [](auto& one) { return &one; }) - machine_.pools.begin(),
            fault));
        pool.set_fault(static_cast<PoolFault>(fault));
        return {length_up_to(3h), [&pool] { pool.set_fault(PoolFault::none); }};
    }

    Fault card_fault(SimulatedCard& card) {
        const int fault = pick(0, 6);
        note(fmt::format("card {} has fault {}", card.address, fault));
        card.held_bytes = fault == 0 ? 6ULL << 30 : fault == 1 ? SimulatedCard::memory_bytes : 0;
        card.is_present = fault != 2;
        card.hangs_in_builds = fault == 3;
        card.crashes_in_batches = fault == 4;
        card.celsius = fault == 5   ? 95
                       : fault == 6 ? std::array{0.F, 255.F, 511.F, 65'535.F}.at(pick(0, 3))
                                    : 60;
        if (fault < 4) {
            card.lose_device();
        }
        // A card that goes on crashing or hanging for longer is no passing fault, and earns a long
        // quarantine.
        return {length_up_to(card.crashes_in_batches ? 2min
                             : card.hangs_in_builds  ? 15min
                                                     : 60min),
                [&card] {
                    card.held_bytes = 0;
                    card.is_present = true;
                    card.hangs_in_builds = card.crashes_in_batches = false;
                    card.celsius = 60;
                }};
    }

    Fault driver_fault() {
        const int fault = pick(0, 2);
        note(fmt::format("the drivers have fault {}", fault));
        (fault == 0 ? machine_.missing_plugin_files : machine_.failing_drivers) = {
            "cuda", fault < 2 ? "opencl" : "cuda"};
        for (const SimulatedCard& card : machine_.cards) {
            if (fault == 1 || pick(0, 3) == 0) {
                card.lose_device();
            }
        }
        return {length_up_to(30min), [this] {
                    machine_.missing_plugin_files.clear();
                    machine_.failing_drivers.clear();
                }};
    }

    SimulatedMachine& machine_;
    std::mt19937_64 random_;
};

/// Compares what the rig does and says with what is true of the machine, once a second.
class Observer {
public:
    explicit Observer(SimulatedRig& rig) : rig_(rig), records_(rig.machine.cards.size()) {}

    void look() {
        const SimulatedMachine& machine = rig_.machine;
        const bool some_pool_pays = std::ranges::any_of(machine.pools, &SimulatedPool::pays);
        // Health is asked for as often as a monitor might, since that takes most of the time here.
        const std::string health = ++looks_ % 5 == 0 ? rig_.health() : "";
        all_paid_ += 1s;
        for (std::size_t index = 0; index < records_.size(); ++index) {
            look_at(machine.cards[index], records_[index], some_pool_pays, health);
        }
        if (!health.empty() && all_paid_ > limit) {
            EXPECT_EQ(health, ok) << "though every card has been paid by one pool for two minutes";
        }
    }

    /// Each with the second at which it ended, which ADIT_SIMULATION_LOG=1 shows in the log.
    std::pair<Duration, double> longest_wasted;
    std::pair<Duration, double> longest_concealed;
    double could_earn = 0;
    double earned = 0;

private:
    /// Of the time since a card was last paid.
    struct Record {
        Duration wasted{};     ///< in a row, though it is healthy and a pool would pay
        Duration concealed{};  ///< in all, while health said that all was well
    };

    static constexpr std::string_view ok = "200 ok\n";

    void look_at(const SimulatedCard& card, Record& record, bool some_pool_pays, const std::string& health) {
        const SimulatedMachine& machine = rig_.machine;
        const auto pool = card.hashing_for();
        const bool is_paid = pool && machine.pools[*pool].pays();
        const bool has_a_plugin = machine.failing_drivers.size() + machine.missing_plugin_files.size() < 2;
        const bool is_healthy = card.is_present && card.held_bytes == 0 && !card.hangs_in_builds &&
                                !card.is_hung() && !card.crashes_in_batches && card.celsius != 95 &&
                                (has_a_plugin || pool);
        could_earn += is_healthy && some_pool_pays ? 1 : 0;
        earned += is_healthy && is_paid ? 1 : 0;
        if (pool) {
            EXPECT_FALSE(health.starts_with("503")) << "though " << card.address << " hashes";
        }
        if (is_paid) {
            // Health may doubt a faulty pool that still pays, as a frozen one does until the next block.
            const bool is_steady = std::exchange(paying_pool_, *pool) == *pool &&
                                   machine.pools[*pool].fault() == PoolFault::none;
            all_paid_ = is_steady ? all_paid_ : 0s;
            record = {};
            return;
        }
        all_paid_ = {};
        record.wasted = is_healthy && some_pool_pays ? record.wasted + 1s : 0s;
        // Nothing can tell of a card that has never been there, unless a rule names it.
        record.concealed += health == ok && (card.starts > 0 || card.address == named_card) ? 5s : 0s;
        const Seconds now = rig_.machine.clock().now().time_since_epoch();
        longest_wasted = std::max(longest_wasted, {record.wasted, now.count()});
        longest_concealed = std::max(longest_concealed, {record.concealed, now.count()});
    }

    SimulatedRig& rig_;
    std::vector<Record> records_;
    std::size_t paying_pool_ = 0;
    Duration all_paid_{};  ///< by that pool
    std::uint64_t looks_ = 0;
};

void run_through_faults(std::uint64_t seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    SimulatedRig rig(12, 3, seed);
    rig.settings.stagger_builds = seed % 2 == 0;
    rig.machine.pools[seed % 3].makes_header_for_each_connection = true;
    // One card comes up late and unannounced, and another late and named by a rule.
    rig.settings.devices = {{.match = {.pci = named_card}}};
    for (const std::size_t late : {3, 7}) {
        rig.machine.cards[late].is_present = false;
        rig.machine.clock().after(late * 5min, [&rig, late] { rig.machine.cards[late].is_present = true; });
    }
    rig.start();
    const RandomFaults faults(rig, seed);
    Observer observer(rig);
    for (Duration time{}; time < ADIT_SIMULATED_HOURS * 1h; time += 1s) {
        rig.run_for(1s);
        observer.look();
        ASSERT_FALSE(testing::Test::HasFailure())
            << "at " << Seconds(rig.machine.clock().now().time_since_epoch()).count() << " s";
    }
    EXPECT_LE(observer.longest_wasted.first, limit)
        << "a healthy card was unpaid until " << observer.longest_wasted.second;
    EXPECT_LE(observer.longest_concealed.first, limit)
        << "health hid an unpaid card until " << observer.longest_concealed.second;
    EXPECT_GT(observer.earned / observer.could_earn, 0.97);
    for (const SimulatedPool& pool : rig.machine.pools) {
        EXPECT_EQ(pool.duplicates, 0U);
    }
    fmt::print(
        "seed {}: {} faults; paid for {:.2f}% of the time that could be; unpaid for {} s at the longest, and "
        "{} s while health said ok\n",
        seed, faults.count, 100 * observer.earned / observer.could_earn,
        Seconds(observer.longest_wasted.first).count(), Seconds(observer.longest_concealed.first).count());
}

class Week : public testing::TestWithParam<std::uint64_t> {};

TEST_P(Week, LeavesNoHealthyCardUnpaidForTwoMinutesAndHealthSaysWhatIsTrue) {
    // --gtest_random_seed=N runs other weeks.
    run_through_faults(GetParam() + static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed)));
}

INSTANTIATE_TEST_SUITE_P(Simulation, Week, testing::Values(1, 2));

}  // namespace
}  // namespace adit::test
