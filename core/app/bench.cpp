// `adit bench` runs the rig that mines, on one local job whose target no hash meets.
#include "app/commands.hpp"
#include "app/measure.hpp"
#include "base/format.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "mining/rig.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace adit::app {
namespace {

using Seconds = std::chrono::duration<double>;

struct Figures {
    double dataset_seconds = 0;
    double seconds = 0;
    mining::HitCount count;
    std::uint64_t recomputed_hits = 0;
    std::uint64_t wrong_hits = 0;
    std::optional<double> ceiling;       ///< A hashrate. It is known if the plugin can probe.
    std::optional<double> watts;         ///< It is known if the card has that sensor.
    std::optional<std::string> variant;  ///< It is an empty text while the card is being tuned.
    bool probe_fits = true;
    double held_fraction = 1;           ///< Of the dataset.
    std::optional<Seconds> block_time;  ///< It is known if the dataset is built again for each block.

    double hashrate() const { return static_cast<double>(count.hashes) / seconds; }
    double verified_hashrate() const { return hashrate() * count.verified_fraction(); }
    bool agrees() const { return wrong_hits == 0 && count.is_plausible(); }
};

json::object fields_of(const Figures& result) {
    return {{"hashrate", result.hashrate()},
            {"verified_hashrate", result.verified_hashrate()},
            {"verified_margin", result.hashrate() * result.count.margin()},
            {"agrees", result.agrees()},
            {"hits", result.count.hits},
            {"recomputed_hits", result.recomputed_hits},
            {"wrong_hits", result.wrong_hits},
            {"seconds", result.seconds},
            {"dataset_seconds", result.dataset_seconds},
            {"dag_held_fraction", result.held_fraction},
            {"variant", result.variant ? json::value(*result.variant) : nullptr},
            {"watts", result.watts ? json::value(*result.watts) : nullptr},
            {"joules_per_hash", result.watts ? json::value(*result.watts / result.hashrate()) : nullptr},
            {"ceiling_hashrate", result.ceiling ? json::value(*result.ceiling) : nullptr},
            {"ceiling_share", result.ceiling ? json::value(result.hashrate() / *result.ceiling) : nullptr}};
}

std::string text_of(const Figures& result) {
    const std::string missing =
        result.held_fraction < 1 ? fmt::format("; {} of the DAG does not fit, and only finished hashes count",
                                               percent_text(1 - result.held_fraction))
                                 : "";
    const std::string rebuilds =
        result.block_time
            ? fmt::format("; mining builds one for each block, which takes up to {} of its time",
                          percent_text(std::min(1.0, Seconds(result.dataset_seconds) / *result.block_time)))
            : "";
    return table_text(
        {{"  hashrate", fmt::format("{} over {:.1f} s", hashrate_text(result.hashrate()), result.seconds)},
         {"  verified",
          fmt::format("{} +/- {} ({} hits, {} recomputed, {} wrong){}",
                      hashrate_text(result.verified_hashrate()),
                      hashrate_text(result.hashrate() * result.count.margin()), result.count.hits,
                      result.recomputed_hits, result.wrong_hits, result.agrees() ? "" : ": DISAGREES")},
         {"  ceiling",
          result.ceiling      ? fmt::format("{}, of which it reaches {:.1f}%", hashrate_text(*result.ceiling),
                                            100 * result.hashrate() / *result.ceiling)
          : result.probe_fits ? "unknown, since the plugin has no probe"
                              : "unknown, since the probe needs as much memory as the whole DAG"},
         {"  power", result.watts ? fmt::format("{:.0f} W, {:.3f} microjoules a hash", *result.watts,
                                                1e6 * *result.watts / result.hashrate())
                                  : "unknown"},
         {"  variant", result.variant.value_or("the only one")},
         {"  DAG", fmt::format("built in {:.3f} s{}{}", result.dataset_seconds, rebuilds, missing)}});
}

TableRow summary_row(TableRow start, double hashrate, std::optional<double> watts) {
    start.insert(start.end(), {hashrate_text(hashrate), watts ? fmt::format("{:.0f} W", *watts) : "-",
                               watts ? scaled(hashrate / *watts, "H/J") : "-"});
    return start;
}

/// A card whose results are wrong would earn nothing, so the total leaves it out.
Conclusion total_of(const std::vector<devices::Card>& cards, const std::vector<CardResult>& results) {
    std::vector<TableRow> rows{{"card", "name", "hashrate", "power", "efficiency"}};
    std::size_t counted = 0;
    double hashrate = 0;
    double watts = 0;
    bool knows_watts = true;
    for (auto card = cards.begin(); const CardResult& result : results) {
        const TableRow start{card->label, card->device.name};
        ++card;
        if (result.failure || !result.passed) {
            rows.push_back(start);
            rows.back().emplace_back(result.failure ? "failed" : "wrong results");
            continue;
        }
        const double its_hashrate = result.fields.at("hashrate").as_double();
        const double* its_watts = result.fields.at("watts").if_double();
        rows.push_back(summary_row(start, its_hashrate,
                                   its_watts != nullptr ? std::optional(*its_watts) : std::nullopt));
        ++counted;
        hashrate += its_hashrate;
        watts += its_watts != nullptr ? *its_watts : 0;
        knows_watts = knows_watts && its_watts != nullptr;
    }
    knows_watts = knows_watts && counted > 0;
    rows.push_back(summary_row(
        {"total", counted < cards.size() ? fmt::format("{} of {} cards", counted, cards.size()) : ""},
        hashrate, knows_watts ? std::optional(watts) : std::nullopt));
    return {{{"total_hashrate", hashrate}, {"total_watts", knows_watts ? json::value(watts) : nullptr}},
            table_text(rows)};
}

/// Follows one worker's reports through its build, its warm-up and the measurement.
class CardMeasurement {
public:
    CardMeasurement(const MeasurementPlan& plan, Seconds length, const devices::CardWorker& worker)
        : plan_(plan), length_(length), name_(worker.card().device.name), backend_(worker.backend()) {
        if (plan.epoch.lasts_one_block) {
            figures_.block_time = plan.algorithm.row().block_time;
        }
    }

    /// Returns the result once the card has finished or failed.
    std::optional<CardResult> take(const worker::Report& report, mining::Verifier& verifier) {
        if (const auto* reads = std::get_if<worker::Measurement>(&report)) {
            figures_.ceiling = plan_.hashrate_allowed_by(reads->values[0]);
        } else if (const auto* shortage = std::get_if<worker::OutOfMemory>(&report)) {
            if (shortage->dataset != 0) {
                return CardResult{.failure = shortage->text};
            }
            figures_.probe_fits = false;
        } else if (const auto* built = std::get_if<worker::Built>(&report)) {
            figures_.dataset_seconds = built->seconds;
            figures_.held_fraction = built->held_fraction;
            is_built_ = true;
        } else if (const auto* tuning = std::get_if<worker::Tuning>(&report)) {
            figures_.variant = printable(tuning->winner);
        } else if (const auto* readings = std::get_if<worker::Readings>(&report)) {
            if (readings->sensors.power_watts > 0) {
                watts_.push_back(readings->sensors.power_watts);
            }
        } else if (const auto* batches = std::get_if<worker::Results>(&report);
                   batches != nullptr && is_built_) {
            return take_batches(batches->time, verifier);
        }
        return std::nullopt;
    }

    Progress::Step step() const {
        if (start_) {
            return {"measuring", std::min(1.0, (last_end_ - *start_) / length_)};
        }
        return {!is_built_ ? "starting" : figures_.variant == "" ? "tuning" : "warming up"};
    }

private:
    /// Time is the worker's, from the end of one batch to the end of another.
    std::optional<CardResult> take_batches(Time end, mining::Verifier& verifier) {
        first_end_ = first_end_.value_or(end);
        last_end_ = end;
        if (!start_) {
            if (end - *first_end_ >= std::min(length_, Seconds(1)) && figures_.variant != "") {
                start_ = end;
                watts_.clear();
                verifier.reset_totals();
            }
        } else if (end - *start_ >= length_) {
            figures_.seconds = Seconds(end - *start_).count();
            return finish(verifier);
        }
        return std::nullopt;
    }

    CardResult finish(const mining::Verifier& verifier) {
        const auto& [count, recomputed, right] = verifier.totals();
        figures_.count = count;
        // The hits count only as far as the recomputed sample bears them out.
        figures_.count.hits = recomputed > 0 ? count.hits * right / recomputed : count.hits;
        figures_.recomputed_hits = recomputed;
        figures_.wrong_hits = verifier.wrong_results();
        if (!watts_.empty()) {
            figures_.watts = std::reduce(watts_.begin(), watts_.end()) / static_cast<double>(watts_.size());
        }
        if (!figures_.agrees()) {
            log::error("{}: the card reports {}, but the results that it found show {}", name_,
                       hashrate_text(figures_.hashrate()), hashrate_text(figures_.verified_hashrate()));
        }
        return {backend_, fields_of(figures_), text_of(figures_), figures_.agrees()};
    }

    const MeasurementPlan& plan_;
    Seconds length_;
    std::string name_;
    std::string backend_;
    Figures figures_;
    bool is_built_ = false;
    std::optional<Time> first_end_;
    std::optional<Time> start_;
    Time last_end_;
    std::vector<double> watts_;
};

/// Every card hashes until the last has been measured, so that each has the others beside it, as in mining.
class RigBenchmark final : public mining::Benchmark {
public:
    RigBenchmark(const MeasurementPlan& plan, Seconds length) : plan_(plan), length_(length) {}

    std::vector<CardResult> run() {
        rig_.configure(plan_.settings, plan_.cards);
        watch_progress();
        rig_.run(loop_);
        // The rig stops by itself when every card is refused, which may be just before the next look.
        watch_progress();
        std::vector<CardResult> results;
        results.reserve(plan_.cards.size());
        for (const devices::Card& card : plan_.cards) {
            const auto result = results_.find(card.label);
            results.push_back(result != results_.end() ? result->second
                                                       : CardResult{.failure = "it was stopped"});
        }
        return results;
    }

private:
    algorithms::Work work() const override {
        return algorithms::random_work(plan_.algorithm.hash_function(), plan_.epoch, plan_.block);
    }

    /// This gives enough hits for a margin near 1%, and too few to slow the card.
    mining::AuditPace audit_pace() const override {
        constexpr int samples = 64;
        return {.hits_per_second = std::min(5'000.0, 100'000 / length_.count()),
                .sample_interval = std::chrono::duration_cast<Duration>(length_ / samples),
                .max_waiting_hits = 20'000};
    }

    /// The probe comes first, since its memory and the dataset need not both fit.
    void before_build(devices::CardWorker& worker) override {
        measurements_.erase(worker.card().label);
        measurements_.try_emplace(worker.card().label, plan_, length_, worker);
        worker.send(plan_.reads_probe(plan_.epoch));
    }

    void on_report(const devices::Card& card, const worker::Report& report,
                   mining::Verifier& verifier) override {
        const auto measurement = measurements_.find(card.label);
        if (measurement != measurements_.end() && !results_.contains(card.label)) {
            if (auto result = measurement->second.take(report, verifier)) {
                results_[card.label] = std::move(*result);
            }
        }
    }

    Progress::Step step_of(const mining::CardStatus& card) const {
        if (card.state == mining::CardState::building) {
            return {"building the DAG", card.build_fraction};
        }
        const auto measurement = measurements_.find(card.label);
        return measurement != measurements_.end() ? measurement->second.step() : Progress::Step{"starting"};
    }

    void watch_progress() {
        timer_.start(progress_interval, [this] { watch_progress(); });
        std::vector<Progress::Step> steps;
        for (const mining::CardMiner& miner : rig_.miners()) {
            const mining::CardStatus card = miner.status();
            if (const std::string problem = miner.source()->status().problem; !problem.empty()) {
                throw std::runtime_error(problem);
            }
            if (has_failed_for_good(miner.worker())) {
                results_.try_emplace(card.label, CardResult{.failure = card.last_fault});
            } else if (!results_.contains(card.label)) {
                steps.push_back(step_of(card));
                steps.back().name.insert(0, card.label + " ");
            }
        }
        progress_.show(steps);
        if (results_.size() == plan_.cards.size()) {
            rig_.stop();
        }
    }

    const MeasurementPlan& plan_;
    Seconds length_;
    std::map<std::string, CardMeasurement> measurements_;  ///< By the card's label, as are the results.
    std::map<std::string, CardResult> results_;
    Progress progress_;
    net::EventLoop loop_;
    mining::RealMachine machine_{loop_};
    mining::Rig rig_{machine_, [] {}, this};
    Timer timer_{loop_};
};

}  // namespace

int bench(const Flags& flags) {
    if (!std::isfinite(flags.seconds) || flags.seconds < 0.1 || flags.seconds > 86400) {
        throw rig_file::Error("--seconds takes a number from 0.1 to 86400");
    }
    const MeasurementPlan plan(flags, SpareCpu::without_gpus);
    log::info("building the DAGs for {}, then measuring for {} s", epoch_text(plan.epoch), flags.seconds);
    const std::vector<CardResult> results = RigBenchmark(plan, Seconds(flags.seconds)).run();
    return plan.print(results, total_of(plan.cards, results));
}

}  // namespace adit::app
