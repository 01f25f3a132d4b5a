#include "app/measure.hpp"

#include "app/commands.hpp"
#include "app/settings.hpp"
#include "base/format.hpp"
#include "base/log.hpp"
#include "base/text.hpp"

#include <limits>

namespace adit::app {
namespace {

constexpr std::chrono::seconds progress_line_interval{5};

std::string note_on_block(const Flags& flags, algorithms::Algorithm algorithm) {
    if (!flags.block.empty()) {
        return {};
    }
    if (const auto coin = coin_of(flags)) {
        return fmt::format("That is {}'s DAG today, by its chain's usual pace.\n", coin->chain->name);
    }
    const auto& chains = algorithm.row().chains;
    return fmt::format(
        "That is the chain's first DAG. For today's, {}give --block.\n",
        chains.empty() ? "" : fmt::format("name a coin, as in -a {}, or ", chains.front().coin));
}

}  // namespace

void Progress::show(const std::vector<Step>& steps) {
    std::vector<console::Line> bars;
    std::vector<std::string> parts;
    for (const Step& step : steps) {
        bars.push_back({fmt::format("{} {}", progress_bar(step.fraction, 30), step.name)});
        parts.push_back(fmt::format("{} {:.0f}%", step.name, 100 * step.fraction));
    }
    footer_.set(std::move(bars));
    const Time now = Time::clock::now();
    if (!steps.empty() && (!last_line_ || now - *last_line_ >= progress_line_interval)) {
        last_line_ = now;
        log::status("{}", joined(parts));
    }
}

MeasurementPlan::MeasurementPlan(const Flags& flags, SpareCpu spare_cpu)
    : as_json(flags.json),
      settings(load_offline_settings(flags)),
      algorithm(*settings.algorithm),
      block(block_of(flags)),
      block_note(note_on_block(flags, algorithm)),
      epoch(epoch_of(algorithm, block)),
      cards(choose_cards(find_hardware(settings, flags), spare_cpu)) {
    // The owner's healing command is for a rig that mines, and may well reboot it.
    settings.healing = {.hang_timeout = std::chrono::minutes(3)};
    // A pause would spoil the figures, and might never end.
    constexpr double never = std::numeric_limits<double>::infinity();
    settings.thermal = {.pause_at = never, .memory_pause_at = never, .junction_pause_at = never};
    for (devices::Card& card : cards) {
        card.thermal = {};
    }
}

worker::ProbeReads MeasurementPlan::reads_probe(const algorithms::Epoch& sized_as) const {
    return {algorithms::dataset_bytes(sized_as), algorithm.hash_function().read_bytes()};
}

double MeasurementPlan::hashrate_allowed_by(double reads_per_second) const {
    return reads_per_second / algorithm.hash_function().reads_per_hash();
}

int MeasurementPlan::print(const std::vector<CardResult>& results, const Conclusion& conclusion) const {
    json::array devices;
    std::string text = fmt::format("{} at block {}: {}a DAG of {}\n{}", algorithm.name(), block,
                                   epoch.lasts_one_block ? "" : epoch_text(epoch) + ", ",
                                   bytes_text(algorithms::dataset_bytes(epoch)), block_note);
    bool passed = true;
    for (auto card = cards.begin(); const CardResult& result : results) {
        json::object fields{{"label", card->label}, {"name", card->device.name}};
        text += fmt::format("\n{}  {}", card->label, card->device.name);
        if (result.failure) {
            fields["error"] = printable(*result.failure);
            text += fmt::format("\n  failed: {}\n", printable(*result.failure));
        } else {
            fields["backend"] = result.backend;
            fields.insert(result.fields.begin(), result.fields.end());
            text += fmt::format(", through {}\n{}", result.backend, result.text);
        }
        devices.push_back(std::move(fields));
        passed = passed && result.passed && !result.failure;
        ++card;
    }
    json::object fields{{"algorithm", algorithm.name()},
                        {"block", block},
                        {"epoch", epoch.number},
                        {"dataset_bytes", algorithms::dataset_bytes(epoch)},
                        {"devices", devices}};
    fields.insert(conclusion.fields.begin(), conclusion.fields.end());
    print_results(as_json, fields, text + '\n' + conclusion.text);
    return passed ? exit_success : exit_failure;
}

bool has_failed_for_good(const devices::CardWorker& worker) {
    return worker.quarantined() || worker.lacks_memory() ||
           (worker.restarts() > 0 && !worker.has_process() &&
            worker.backend() == worker.card().routes.back().backend);
}

}  // namespace adit::app
