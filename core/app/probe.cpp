#include "app/commands.hpp"
#include "app/measure.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "devices/real_host.hpp"

#include <algorithm>
#include <list>
#include <set>

namespace adit::app {
namespace {

/// What the verdict rests on. The rates are those that the memory allows.
struct Limits {
    double hashrate = 0;
    double hashrate_at_epoch_0 = 0;
    double seconds_for_one_block = 0;
    double seconds_for_all_units = 0;
};

std::string verdict_on(const Limits& limits, std::string_view algorithm) {
    std::string verdict =
        fmt::format("Its memory allows at most {} on {}.", hashrate_text(limits.hashrate), algorithm);
    // Smaller differences come and go from run to run.
    if (limits.hashrate < 0.8 * limits.hashrate_at_epoch_0) {
        verdict += fmt::format(
            " That is {:.0f}% less than with the first DAG, so it would do better on a coin with a smaller "
            "one.",
            100 * (1 - limits.hashrate / limits.hashrate_at_epoch_0));
    }
    if (limits.seconds_for_all_units > 1.5 * limits.seconds_for_one_block) {
        verdict += " Its compute units do not all work at once, so another program may be using it.";
    }
    return verdict;
}

Conclusion verdicts_of(const std::vector<devices::Card>& cards, const std::vector<CardResult>& results) {
    std::vector<TableRow> rows;
    rows.reserve(results.size());
    for (auto card = cards.begin(); const CardResult& result : results) {
        rows.push_back({"  " + (card++)->label, result.failure
                                                    ? "It could not be measured: " + *result.failure + "."
                                                    : std::string(result.fields.at("verdict").as_string())});
    }
    return {.text = "Verdict\n" + table_text(rows) +
                    "`adit bench` shows how near each card comes to its limit.\n"};
}

/// Sends a card's worker one probe after another, and describes the answers.
class CardProbe final : private devices::CardWorker::Observer {
public:
    CardProbe(devices::Host& host, const MeasurementPlan& plan, const devices::Card& card)
        : plan_(plan), worker_(host, plan.settings.healing, card, *this) {}

    /// It is empty until the card has finished or failed.
    const std::optional<CardResult>& result() const { return result_; }

    Progress::Step step() const {
        const double left =
            probe_count_ > 0 ? static_cast<double>(probes_.size()) / static_cast<double>(probe_count_) : 1;
        return {worker_.card().label + " probing", 1 - left};
    }

    void pass_time() {
        worker_.pass_time(progress_interval, !result_);
        if (!result_ && has_failed_for_good(worker_)) {
            finish({.failure = worker_.last_fault()});
        }
    }

private:
    void on_started() override {}

    void on_report(const worker::Report& report) override {
        if (const auto* opened = std::get_if<worker::Opened>(&report)) {
            begin(opened->can_probe);
        } else if (const auto* shortage = std::get_if<worker::OutOfMemory>(&report)) {
            finish({.failure = shortage->text});
        } else if (const auto* answer = std::get_if<worker::Measurement>(&report);
                   answer != nullptr && !probes_.empty()) {
            worker_.note_progress(false);
            describe(probes_.front(), answer->values[0], answer->values[1]);
            probes_.pop_front();
            send_next();
        }
    }

    void begin(bool can_probe) {
        if (!can_probe) {
            worker_.fail("the plugin has no probe", ADIT_UNSUPPORTED);
            return;
        }
        const auto& routes = worker_.card().routes;
        const std::uint32_t reported =
            std::ranges::find(routes, worker_.backend(), &devices::Route::backend)->device.compute_units;
        units_ = std::max(reported, 1U);
        rows_.clear();
        fields_ = {{"compute_units", reported}};
        probes_ = {plan_.reads_probe(plan_.epoch)};
        if (plan_.epoch.number > 0) {
            // Pascal and older cards slow down as the dataset outgrows their TLB, which this shows.
            probes_.emplace_back(
                plan_.reads_probe(algorithms::epoch_of_block(plan_.algorithm.epochs(), 0).value()));
        }
        probes_.emplace_back(worker::ProbeIntegers{});
        for (const std::uint32_t blocks : std::set{1U, (units_ + 1) / 2, units_, units_ + 1, 2 * units_,
                                                   2 * units_ + 1, 3 * units_, 4 * units_}) {
            probes_.emplace_back(worker::ProbeLaunch{blocks});
        }
        probe_count_ = probes_.size();
        send_next();
    }

    void send_next() {
        if (probes_.empty()) {
            fields_["verdict"] = verdict_on(limits_, plan_.algorithm.name());
            finish({worker_.backend(), fields_, table_text(rows_)});
        } else {
            worker_.send(probes_.front());
        }
    }

    void describe(const worker::Command& probe, double first, double second) {
        if (const auto* reads = std::get_if<worker::ProbeReads>(&probe)) {
            const double bytes_per_second = first * reads->read_bytes;
            const double hashrate = plan_.hashrate_allowed_by(first);
            (rows_.empty() ? limits_.hashrate : limits_.hashrate_at_epoch_0) = hashrate;
            fields_[rows_.empty() ? "random_reads" : "random_reads_at_epoch_0"] = {
                {"span_bytes", reads->span_bytes},
                {"bytes_per_second", bytes_per_second},
                {"hashrate", hashrate}};
            rows_.push_back({"  random reads of " + bytes_text(reads->span_bytes),
                             fmt::format("{}, which allows {}", scaled(bytes_per_second, "B/s"),
                                         hashrate_text(hashrate))});
        } else if (const auto* launch = std::get_if<worker::ProbeLaunch>(&probe)) {
            limits_.seconds_for_one_block = launch->blocks == 1 ? first : limits_.seconds_for_one_block;
            limits_.seconds_for_all_units = launch->blocks == units_ ? first : limits_.seconds_for_all_units;
            fields_["launches"].as_array().push_back(
                json::object{{"blocks", launch->blocks}, {"seconds", first}});
            rows_.push_back({fmt::format("  blocks: {} on {} compute units", launch->blocks, units_),
                             fmt::format("{:.2f} ms", first * 1000)});
        } else {
            fields_["integer_steps_per_second"] = {{"one_thread", first}, {"whole_device", second}};
            fields_["launches"] = json::array();
            rows_.push_back({"  integer speed of one thread", scaled(first, "steps/s")});
            rows_.push_back({"  integer speed of the device", scaled(second, "steps/s")});
        }
    }

    void finish(CardResult result) {
        result_ = std::move(result);
        worker_.stop();
    }

    const MeasurementPlan& plan_;
    std::uint32_t units_ = 1;
    std::list<worker::Command> probes_;  ///< The first has been sent.
    std::size_t probe_count_ = 0;
    Limits limits_;
    json::object fields_;
    std::vector<TableRow> rows_;
    std::optional<CardResult> result_;
    devices::CardWorker worker_;
};

}  // namespace

int probe(const Flags& flags) {
    const MeasurementPlan plan(flags, SpareCpu::always);
    net::EventLoop loop;
    devices::RealHost host(loop);
    std::list<CardProbe> probes;
    for (const devices::Card& card : plan.cards) {
        probes.emplace_back(host, plan, card);
    }

    std::vector<CardResult> results;
    Timer timer(loop);
    Progress progress;
    for (const CardProbe& next : probes) {
        while (!next.result()) {
            timer.start(progress_interval, [&] { loop.stop(); });
            loop.run();
            std::vector<Progress::Step> steps;
            for (CardProbe& each : probes) {
                each.pass_time();
                if (!each.result()) {
                    steps.push_back(each.step());
                }
            }
            progress.show(steps);
        }
        results.push_back(*next.result());
    }
    return plan.print(results, verdicts_of(plan.cards, results));
}

}  // namespace adit::app
