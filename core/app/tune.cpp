// `adit tune` runs the rig that mines, for its pools or else on a local job, and searches each card's
// settings.
#include "app/commands.hpp"
#include "app/hardware.hpp"
#include "app/json.hpp"
#include "app/settings.hpp"
#include "base/format.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "console/screen.hpp"
#include "mining/card_finder.hpp"
#include "mining/card_tuning.hpp"

#include <algorithm>
#include <cmath>
#include <list>

namespace adit::app {
namespace {

using control::CurvePoint;
using control::Measurement;
using control::TuningGoal;
using mining::CardTuning;

TuningGoal goal_of(const Flags& flags) {
    TuningGoal goal{.memory_headroom = flags.memory_headroom, .by_power_limit = flags.by_power_limit};
    if (flags.power_price && flags.income) {
        goal.prices = {*flags.power_price, *flags.income};
        if (!std::isfinite(*flags.power_price + *flags.income) || *flags.power_price < 0 ||
            *flags.income <= 0) {
            throw rig_file::Error("--power-price takes a number from 0 up, and --income one above 0");
        }
    }
    return goal;
}

rig_file::Settings settings_of(const Flags& flags) {
    rig_file::Settings settings = load_settings_with_pools(flags);
    log::set_level(settings.log_level);
    const bool has_pools =
        !settings.pools.empty() ||
        std::ranges::any_of(settings.devices, [](const auto& rule) { return !rule.pools.empty(); });
    if (!has_pools && !settings.algorithm) {
        throw rig_file::Error(
            fmt::format("no algorithm: the best settings depend on it, so name one of {} with "
                        "--algo",
                        algorithms::algorithm_names()));
    }
    // The owner's healing command may reboot the machine, and a pause would leave nothing to measure.
    settings.healing.command.clear();
    settings.schedule.clear();
    settings.devices.push_back({.throttle_percent = 100});
    return settings;
}

/// The owner's fan setting stays in the rule.
std::string control_text(const CardTuning& tuning) {
    return control::describe({tuning.search()->best()->values, tuning.miner().control().accepted().fan});
}

class Report {
public:
    explicit Report(const TuningGoal& goal) : goal_(goal) {}

    void add(const CardTuning& tuning) {
        const devices::Card& card = tuning.miner().card();
        json::object fields{{"label", card.label}, {"name", card.device.name}, {"pci", card.device.pci}};
        text_ += fmt::format("{}  {}\n", card.label, card.device.name);
        const auto& search = tuning.search();
        if (search && !search->curve().empty()) {
            add_curve(*search, fields["curve"].emplace_array());
        }
        if (search && search->best()) {
            const Measurement& before = *search->before();
            const Measurement& after = *search->best()->mean;
            fields["before"] = fields_of(before);
            fields["after"] = fields_of(after);
            fields["control"] = "{" + control_text(tuning) + "}";
            text_ += fmt::format("  before: {}\n  after:  {}\n\n", summary(before), summary(after));
            rules_ += fmt::format("  - match: {{pci: \"{}\"}}  # {}\n    control: {{{}}}\n", card.device.pci,
                                  card.device.name, control_text(tuning));
        } else {
            const std::string failure = printable(tuning.is_over() ? tuning.failure() : "it was stopped");
            fields["error"] = failure;
            text_ += fmt::format("  not tuned: {}\n\n", failure);
            is_complete_ = false;
        }
        devices_.push_back(std::move(fields));
    }

    int print(bool as_json) const {
        const std::string rules = rules_.empty() ? "" : "devices:\n" + rules_;
        print_results(
            as_json, {{"devices", devices_}, {"rules", rules}},
            text_ + (rules.empty() ? "" : "# To keep these settings, add them to the rig file.\n") + rules);
        return is_complete_ ? exit_success : exit_failure;
    }

private:
    json::object fields_of(const Measurement& measurement) const {
        return {
            {"hashrate", measurement.hashrate},
            {"watts", measurement.watts},
            {"hashes_per_joule", measurement.hashes_per_joule()},
            {"daily_profit", goal_.prices ? json::value(goal_.prices->daily_profit(measurement)) : nullptr}};
    }

    std::string summary(const Measurement& measurement) const {
        return mining::measurement_text(measurement) +
               (goal_.prices ? fmt::format(", {:.3f} a day", goal_.prices->daily_profit(measurement)) : "");
    }

    void add_curve(const control::TuningSearch& search, json::array& points) {
        std::vector<CurvePoint> curve = search.curve();
        std::ranges::sort(curve.begin() + 1, curve.end(), std::greater(), &CurvePoint::values);
        std::vector<TableRow> rows;
        for (const CurvePoint& point : curve) {
            json::object fields = point.mean ? fields_of(*point.mean) : json::object{};
            fields["stable"] = point.mean.has_value();
            for (const auto& [knob, value] : point.values) {
                fields[rig_file::info_of(knob).key] = value;
            }
            points.push_back(std::move(fields));
            const bool is_best = search.best() && search.best()->values == point.values;
            rows.push_back({(is_best ? "* " : "  ") +
                                (point.values.empty() ? "as found" : control::describe({point.values})),
                            point.mean ? summary(*point.mean) : "unstable"});
        }
        text_ += table_text(rows);
    }

    const TuningGoal& goal_;
    json::array devices_;
    std::string text_;
    std::string rules_;
    bool is_complete_ = true;
};

class RigTuning {
public:
    RigTuning(const Flags& flags, const TuningGoal& goal) : goal_(goal) {
        const rig_file::Settings settings = settings_of(flags);
        std::vector<devices::Card> cards = choose_cards(find_hardware(settings, flags), SpareCpu::never);
        std::erase_if(cards, [](const devices::Card& card) { return card.device.is_cpu; });
        if (cards.empty()) {
            throw std::runtime_error("there is no GPU to tune");
        }
        if (std::ranges::all_of(cards, [](const devices::Card& card) { return card.pools.empty(); })) {
            const std::uint64_t block = block_of(flags);
            const auto algorithm = settings.algorithm.value_or(cards.front().algorithm.value());
            const auto epoch = epoch_of(algorithm, block);
            log::info("no pool is named, so the cards hash a local job at block {}", block);
            rig_.use_local_work(algorithms::random_work(algorithm.hash_function(), epoch, block));
        } else {
            for (const devices::Card& card : cards) {
                mining::require_work(!card.pools.empty(), card.algorithm.has_value(), " for " + card.label);
            }
        }
        rig_.set_audit_pace(CardTuning::audit_pace);
        rig_.configure(settings, cards);
        for (mining::CardMiner& miner : rig_.miners()) {
            tunings_.emplace_back(loop_, miner, goal);
        }
    }

    Report run() {
        log::info("tuning for the most {}, which takes up to 10 minutes",
                  goal_.prices ? "profit" : "hashes for a joule");
        watch_progress();
        rig_.run(loop_);
        footer_.set({});
        Report report(goal_);
        for (const CardTuning& tuning : tunings_) {
            report.add(tuning);
        }
        return report;
    }

private:
    void watch_progress() {
        timer_.start(CardTuning::look_interval, [this] { watch_progress(); });
        std::vector<console::Line> bars;
        for (const CardTuning& tuning : tunings_) {
            const auto& search = tuning.search();
            const double fraction = tuning.is_over() ? 1 : search ? search->progress() : 0;
            bars.push_back({fmt::format("{} {} {}", tuning.miner().card().label, progress_bar(fraction, 20),
                                        tuning.miner().control().settings_text())});
        }
        footer_.set(std::move(bars));
        if (std::ranges::all_of(tunings_, &CardTuning::is_over)) {
            rig_.stop();
        }
    }

    const TuningGoal& goal_;
    console::Footer footer_;
    net::EventLoop loop_;
    mining::RealMachine machine_{loop_};
    mining::Rig rig_{machine_};
    std::list<CardTuning> tunings_;
    Timer timer_{loop_};
};

}  // namespace

int tune(const Flags& flags) {
    const TuningGoal goal = goal_of(flags);
    // The cards are back as they were before anything is printed.
    const Report report = RigTuning(flags, goal).run();
    return report.print(flags.json);
}

}  // namespace adit::app
