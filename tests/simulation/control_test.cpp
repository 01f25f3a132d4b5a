// Clocks, tuning and schedules, on cards whose rate and power follow their settings.
#include "control/service/keeper.hpp"
#include "mining/card_tuning.hpp"
#include "simulation/simulated_rig.hpp"
#include "support/scratch_folder.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <list>

namespace adit::test {
namespace {

using namespace std::chrono_literals;
using control::Knob;
using control::KnobValues;
using control::Measurement;
using mining::CardState;

/// A card that is bound by its memory above a knee, and by its core below it.
struct Model {
    static constexpr int boost_clock = 1900;
    static constexpr int stock_watts = 220;

    int knee = 1100;         ///< The core clock that just keeps up with stock memory.
    int last_stable = 6000;  ///< The memory fails past this offset.
    bool can_lock_core = true;
    bool crashes = false;  ///< If not, it fails with wrong results.

    static int value(const KnobValues& values, Knob knob, int otherwise) {
        return values.contains(knob) ? values.at(knob) : otherwise;
    }

    bool is_stable(const KnobValues& values) const {
        return value(values, Knob::memory_offset, 0) <= last_stable;
    }

    Measurement output(const KnobValues& values) const {
        const double memory = 1 + value(values, Knob::memory_offset, 0) / 14'000.0;
        for (double clock = std::min(value(values, Knob::core_clock, boost_clock), boost_clock);;
             clock -= 2) {
            const double volts = std::max(0.7, 0.7 + (clock - 1000) * 0.0004);
            const double speed = std::min(memory, clock / knee);
            const Measurement result{50e6 * speed, 35 + 30 * speed + 0.068 * clock * volts * volts};
            if (result.watts <= value(values, Knob::power_limit, stock_watts)) {
                return result;
            }
        }
    }
};

struct ModelledCard {
    Model model;
    KnobValues values;
};

class ModelDriver final : public control::CardDriver {
public:
    ModelDriver(ModelledCard& card, std::function<void()> on_change)
        : card_(card), on_change_(std::move(on_change)) {
        facts_.ranges = {{Knob::power_limit, {70, 240, Model::stock_watts}},
                         {Knob::memory_offset, {-2000, 6000, 0}}};
        if (card.model.can_lock_core) {
            facts_.ranges[Knob::core_clock] = {210, 2100, 2100};
        }
        for (const rig_file::KnobInfo& info : rig_file::knobs) {
            found_[std::string(info.key)] = "unset";
        }
    }

    control::DriverValues translate(const KnobValues& values) const override {
        control::DriverValues translated;
        for (const auto& [knob, value] : values) {
            translated[std::string(info_of(knob).key)] = std::to_string(value);
        }
        return translated;
    }

    void write(const std::string& name, const std::string& value) override {
        const Knob knob = std::ranges::find(rig_file::knobs, name, &rig_file::KnobInfo::key)->knob;
        if (value == "unset") {
            card_.values.erase(knob);
        } else {
            card_.values[knob] = std::stoi(value);
        }
        on_change_();
    }

    control::Temperatures temperatures() const override { return {60}; }

private:
    ModelledCard& card_;
    std::function<void()> on_change_;
};

/// The control process's own logic, which takes 30 ms for each request.
class SimulatedProcess final : public control::Link {
public:
    SimulatedProcess(SimulatedClock& clock, control::SettingsKeeper::OpenCard open,
                     const ScratchFolder& notes, Handlers handlers, const bool& hangs)
        : clock_(clock),
          keeper_(std::move(open), notes.path()),
          handlers_(std::move(handlers)),
          hangs_(hangs) {}

    void send(const control::Request& request) override {
        clock_.after(30ms, [this, alive = std::weak_ptr(alive_), request] {
            if (!alive.expired() && !hangs_) {
                handlers_.on_reply(keeper_.answer(request));
            }
        });
    }
    void abandon() override {}

private:
    SimulatedClock& clock_;
    control::SettingsKeeper keeper_;
    Handlers handlers_;
    const bool& hangs_;
    const std::shared_ptr<bool> alive_ = std::make_shared<bool>();
};

class ControlledRig {
public:
    explicit ControlledRig(const std::vector<Model>& models, std::uint64_t seed = 1)
        : rig(models.size(), 1, seed) {
        for (const Model& model : models) {
            cards.push_back({model});
        }
        const auto open = [this](const std::string& pci) {
            const auto index = std::ranges::find(rig.machine.cards, pci, &SimulatedCard::address) -
                               rig.machine.cards.begin();
            return std::make_unique<ModelDriver>(cards.at(index), [this] { update_cards(); });
        };
        rig.machine.control_process = [this, open](control::Link::Handlers handlers) {
            ++processes;
            return std::make_unique<SimulatedProcess>(rig.machine.clock(), open, notes_, std::move(handlers),
                                                      process_hangs);
        };
        add_noise();
    }

    void set(const KnobValues& values) { rig.settings.devices = {{.control = {values}}}; }

    /// Runs `adit tune`'s logic on every card, and fails unless it ends within 10 minutes.
    std::list<mining::CardTuning> tune(const control::TuningGoal& goal) {
        rig.start();
        std::list<mining::CardTuning> tunings;
        for (mining::CardMiner& miner : rig.mining.miners()) {
            tunings.emplace_back(rig.machine.clock(), miner, goal);
        }
        EXPECT_TRUE(
            rig.run_until([&] { return std::ranges::all_of(tunings, &mining::CardTuning::is_over); }, 10min));
        rig.run_for(1s);
        return tunings;
    }

private:
    /// The rate scatters by 1% and the power by 2%, from one second to the next.
    void update_cards() {
        std::normal_distribution<double> noise;
        for (std::size_t i = 0; i < cards.size(); ++i) {
            const auto& [model, values] = cards[i];
            SimulatedCard& card = rig.machine.cards[i];
            const Measurement output = model.output(values);
            card.hashrate = output.hashrate * (1 + 0.01 * noise(rig.machine.random));
            card.watts = static_cast<float>(output.watts * (1 + 0.02 * noise(rig.machine.random)));
            card.has_memory_overclock = Model::value(values, Knob::memory_offset, 0) > 0;
            (model.crashes ? card.crashes_in_batches : card.gives_wrong_results) = !model.is_stable(values);
        }
    }

    void add_noise() {
        update_cards();
        rig.machine.clock().after(1s, [this] { add_noise(); });
    }

    ScratchFolder notes_;

public:
    std::vector<ModelledCard> cards;
    int processes = 0;
    bool process_hangs = false;
    SimulatedRig rig;
};

/// The best that any stable setting gives, by trying them all.
double best_score(const Model& model, int most_offset,
                  const std::function<double(const Measurement&)>& score) {
    double best = -HUGE_VAL;
    for (const int offset : {0, std::min(most_offset, model.last_stable)}) {
        for (int value = model.can_lock_core ? 210 : 70; value <= 2100;
             value += model.can_lock_core ? 5 : 1) {
            const Knob knob = model.can_lock_core ? Knob::core_clock : Knob::power_limit;
            best = std::max(best, score(model.output({{knob, value}, {Knob::memory_offset, offset}})));
        }
    }
    return best;
}

std::vector<Model> random_models(std::uint64_t seed) {
    std::mt19937_64 random(seed);
    std::vector<Model> models(4);
    for (std::size_t i = 0; i < models.size(); ++i) {
        models[i] = {.knee = std::uniform_int_distribution(800, 1400)(random),
                     .last_stable = std::uniform_int_distribution(300, 3300)(random),
                     .can_lock_core = i != 0,
                     .crashes = i == 1};
    }
    return models;
}

/// Tunes a rig of four random cards for each seed, and with every other seed their memory too.
void expect_good_tuning(int first_seed, int last_seed) {
    for (int seed = first_seed; seed <= last_seed; ++seed) {
        const int headroom = seed % 2 == 0 ? 3000 : 0;
        ControlledRig rig(random_models(seed), seed);
        auto card = rig.cards.begin();
        for (const mining::CardTuning& tuning : rig.tune({.memory_headroom = headroom})) {
            const auto& [model, values] = *card++;
            SCOPED_TRACE(fmt::format("seed {}, knee {}, stable to {}: {}", seed, model.knee,
                                     model.last_stable, control::describe({values})));
            ASSERT_EQ(tuning.failure(), "");
            EXPECT_EQ(tuning.search()->best()->values, values);
            EXPECT_TRUE(model.is_stable(values));
            EXPECT_GE(model.output(values).hashes_per_joule(),
                      0.98 * best_score(model, headroom, &Measurement::hashes_per_joule));
            for (const control::CurvePoint& point : tuning.search()->curve()) {
                EXPECT_LE(Model::value(point.values, Knob::memory_offset, 0), headroom);
                EXPECT_LE(Model::value(point.values, Knob::power_limit, 0), Model::stock_watts);
            }
        }
        for (const SimulatedCard& simulated : rig.rig.machine.cards) {
            EXPECT_EQ(simulated.overclocked_builds, 0U);
            EXPECT_EQ(simulated.backend(), "cuda");
        }
    }
}

TEST(Tune, EndsWithinTwoPercentOfTheBestEfficiencyAndNeverOnAnUnstableSetting) {
    expect_good_tuning(1, 4);
}

TEST(FullTune, DoesSoOnManyMoreCards) {
    expect_good_tuning(5, 100);
}

TEST(Tune, SeeksProfitWhenGivenPrices) {
    // This card is bound by its core, so its most efficient clock is far from its most profitable.
    const Model model{.knee = 1800};
    const control::Prices prices{.power = 0.05, .income = 0.04};
    const auto profit = [&](const Measurement& card) { return prices.daily_profit(card); };
    ControlledRig rig({model});
    rig.tune({.prices = prices});
    EXPECT_GE(profit(model.output(rig.cards[0].values)), 0.98 * best_score(model, 0, profit));
    EXPECT_LT(model.output(rig.cards[0].values).hashes_per_joule(),
              0.9 * best_score(model, 0, &Measurement::hashes_per_joule));
}

TEST(Tune, StepsBackAnOwnersUnstableOffsetAndGivesUpOnABrokenCard) {
    ControlledRig rig({{.last_stable = 1200}, {.last_stable = -1}});
    rig.set({{Knob::memory_offset, 2000}});
    const auto tunings = rig.tune({});
    EXPECT_LE(tunings.front().search()->best().value().values.at(Knob::memory_offset), 1200);
    EXPECT_FALSE(tunings.back().search()->best());
    EXPECT_NE(tunings.back().failure(), "");
    EXPECT_EQ(rig.cards[1].values, (KnobValues{{Knob::memory_offset, 0}}));
}

TEST(Overclock, IsOffForEveryBuildAndStepsBackUntilTheCardIsStable) {
    ControlledRig controlled({{.last_stable = 1200}, {.last_stable = 1600, .crashes = true}, {}});
    SimulatedRig& rig = controlled.rig;
    controlled.set({{Knob::memory_offset, 2000}, {Knob::power_limit, 150}});
    rig.start();
    rig.run_for(5min);
    rig.machine.pools[0].new_block(SimulatedPool::first_epoch + 1);
    rig.chain_is_quiet = true;
    rig.run_for(1min);
    for (const auto& [card, offset] : {std::pair{0U, 1000}, {1U, 1500}, {2U, 2000}}) {
        EXPECT_EQ(controlled.cards[card].values,
                  (KnobValues{{Knob::memory_offset, offset}, {Knob::power_limit, 150}}));
        EXPECT_EQ(rig.status_of(card).state, CardState::mining);
        EXPECT_GE(rig.machine.cards[card].builds, 2U);
        EXPECT_EQ(rig.machine.cards[card].overclocked_builds, 0U);
    }
    EXPECT_EQ(rig.machine.cards[2].requests_ahead, 0U);
    EXPECT_GT(SimulatedRig::events_with("stepped back to memory_offset: 1000MHz"), 0U);

    rig.reload();
    rig.run_for(1s);
    EXPECT_EQ(rig.status_of(0).control.steps_back, 2);
    controlled.set({{Knob::memory_offset, 1100}});
    rig.reload();
    rig.run_for(1s);
    EXPECT_EQ(controlled.cards[0].values, (KnobValues{{Knob::memory_offset, 1100}}));
}

TEST(Overclock, StaysOnWhileEachBlocksTableIsBuilt) {
    ControlledRig controlled({Model{}});
    SimulatedRig& rig = controlled.rig;
    controlled.set({{Knob::memory_offset, 1000}});
    rig.mine_ergo(1'955'000);
    rig.start();
    rig.run_for(1min);
    const SimulatedCard& card = rig.machine.cards[0];
    ASSERT_TRUE(card.has_memory_overclock);
    EXPECT_EQ(card.overclocked_builds, 0U);
    for (std::uint32_t block = 1; block <= 3; ++block) {
        rig.machine.pools[0].new_ergo_block(1'955'000 + block);
        EXPECT_FALSE(rig.run_until([&] { return !card.has_memory_overclock; }, 30s));
    }
    EXPECT_EQ(card.builds, 4U);
    EXPECT_EQ(card.requests_ahead, 4U);
}

TEST(ControlProcess, ThatHangsIsReplacedAndKeepsNoCardIdle) {
    ControlledRig controlled({Model{}});
    controlled.set({{Knob::power_limit, 150}});
    controlled.process_hangs = true;
    controlled.rig.start();
    EXPECT_TRUE(controlled.rig.card_mines(0, 45s));
    EXPECT_NE(controlled.rig.health().find("hangs"), std::string::npos);
    controlled.process_hangs = false;
    controlled.rig.run_for(2min);
    EXPECT_GE(controlled.processes, 2);
    EXPECT_EQ(controlled.cards[0].values, (KnobValues{{Knob::power_limit, 150}}));
    EXPECT_EQ(controlled.rig.health(), "200 ok\n");
}

TEST(ThermalLimits, OfARuleHoldForItsCardAlone) {
    SimulatedRig rig(2, 1);
    rig.settings.devices = {{.match = {.pci = rig.machine.cards[1].address}, .thermal = {.pause_at = 55}}};
    rig.start();
    ASSERT_TRUE(rig.card_mines(0, 30s));
    EXPECT_EQ(rig.status_of(1).state, CardState::too_hot);
}

TEST(Pause, FreesTheCardsAfterFiveMinutesAndPutsTheirSettingsBack) {
    ControlledRig controlled({Model{}, Model{}});
    SimulatedRig& rig = controlled.rig;
    controlled.set({{Knob::core_clock, 1100}});
    rig.start();
    ASSERT_TRUE(rig.all_cards_mine_for(0, 30s));
    rig.mining.set_rig_paused(true);
    rig.run_for(4min);
    EXPECT_FALSE(rig.machine.cards[0].hashing_for());
    EXPECT_EQ(rig.machine.cards[0].backend(), "cuda");
    rig.run_for(2min);
    EXPECT_EQ(rig.machine.cards[0].backend(), "");
    EXPECT_EQ(controlled.cards[0].values, KnobValues{});
    rig.reload();
    rig.run_for(1min);
    EXPECT_EQ(rig.machine.cards[0].starts, 1U);
    EXPECT_EQ(rig.health(), "200 degraded\ngpu0: paused\ngpu1: paused\n");

    rig.mining.set_rig_paused(false);
    EXPECT_TRUE(rig.all_cards_mine_for(0, 10s));
    EXPECT_EQ(controlled.cards[0].values, (KnobValues{{Knob::core_clock, 1100}}));
    EXPECT_EQ(rig.status_of(0).restarts, 0U);
}

/// Central Europe, where 02:00 became 03:00 on Sunday 29 March 2026, and 03:00 became 02:00 on 25 October.
class Schedule : public testing::Test {
protected:
    Schedule() { setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1); }
    ~Schedule() override { unsetenv("TZ"); }

    static rig_file::Period period(const char* days, const char* hours) {
        return {{rig_file::parse_days(days)}, rig_file::parse_hours(hours)};
    }

    /// Returns the minutes after the day's midnight in UTC at which the rig starts and stops, over three
    /// days.
    static std::vector<int> changes(const rig_file::Period& period, std::chrono::year_month_day day) {
        mining::RigPause pause;
        std::vector<int> minutes;
        for (int minute = 0; minute < 3 * rig_file::minutes_in_day; ++minute) {
            const auto before = pause.cause();
            pause.follow({period}, std::chrono::sys_days(day) + std::chrono::minutes(minute));
            if (minute > 0 && pause.cause() != before) {
                minutes.push_back(minute);
            }
        }
        return minutes;
    }

    const std::chrono::year_month_day before_spring = 2026y / 3 / 28;
    const std::chrono::year_month_day before_autumn = 2026y / 10 / 24;
};

TEST_F(Schedule, FollowsTheClockOnTheWallAcrossMidnightAndSummerTime) {
    using Minutes = std::vector<int>;
    EXPECT_EQ(changes(period("sat-sun", "22:00-06:00"), before_spring),
              (Minutes{21 * 60, 28 * 60, 44 * 60, 52 * 60}));
    EXPECT_EQ(changes(period("sat", "22:00-06:00"), before_autumn), (Minutes{20 * 60, 29 * 60}));
    // A start in the hour that is skipped comes at its end, and the hour that is repeated counts twice.
    EXPECT_EQ(changes(period("sun", "02:30-04:00"), before_spring), (Minutes{25 * 60, 26 * 60}));
    EXPECT_EQ(changes(period("sun", "02:00-03:00"), before_autumn), (Minutes{24 * 60, 26 * 60}));
}

TEST_F(Schedule, StartsAndStopsAHealthyRigWhoseOwnerCanOverrideIt) {
    SimulatedRig rig(1, 1);
    rig.settings.schedule = {period("sat", "23:50-00:10"), period("sun", "00:40-00:50")};
    rig.machine.wall_start = std::chrono::sys_days(before_spring) + 22h + 40min;
    rig.start();
    EXPECT_FALSE(rig.card_mines(0, 10min));
    EXPECT_EQ(rig.machine.cards[0].builds, 0U);
    EXPECT_EQ(rig.health(), "200 ok\n");
    EXPECT_TRUE(rig.card_mines(0, 10s));
    EXPECT_GT(rig.run_and_measure(19min, 0), 0.99);
    rig.run_for(10min);
    EXPECT_EQ(rig.status_of(0).state, CardState::paused);
    EXPECT_EQ(rig.health(), "200 ok\n");

    rig.mining.set_rig_paused(false);
    EXPECT_GT(rig.run_and_measure(30min, 0), 0.99);
    rig.run_for(2min);
    EXPECT_EQ(rig.status_of(0).state, CardState::paused);
}

}  // namespace
}  // namespace adit::test
