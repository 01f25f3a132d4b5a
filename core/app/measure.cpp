#include "app/measure.hpp"

#include "app/commands.hpp"
#include "app/settings.hpp"
#include "base/format.hpp"

#include <future>

namespace adit::app {
namespace {

using devices::Card;
using devices::DirectWorker;
using devices::Route;

Measured measure_card(const Card& card, const std::function<Measured(DirectWorker&, const Route&)>& measure) {
    Measured result{.fields = {{"label", card.label}, {"name", card.device.name}},
                    .text = fmt::format("{}  {}", card.label, card.device.name)};
    const auto failure = use_card(card, [&](DirectWorker& worker, const Route& route) {
        const Measured own = measure(worker, route);
        result.fields["backend"] = route.backend;
        result.fields.insert(own.fields.begin(), own.fields.end());
        result.text += fmt::format(", through {}\n{}", route.backend, own.text);
        result.passed = own.passed;
    });
    if (failure) {
        result.fields["error"] = *failure;
        result.text += fmt::format("\n  failed: {}\n", *failure);
        result.passed = false;
    }
    return result;
}

}  // namespace

Trial::Trial(const Flags& flags, SpareCpu spare_cpu)
    : as_json(flags.json),
      rig(load_offline_settings(flags)),
      block(block_of(flags)),
      epoch(epoch_of(*rig.algorithm, block)),
      cards(choose_cards(find_hardware(rig, flags), spare_cpu)) {}

int Trial::run(const std::function<Measured(DirectWorker&, const Route&)>& measure) const {
    std::vector<std::future<Measured>> running;
    running.reserve(cards.size());
    for (const Card& card : cards) {
        running.push_back(std::async(std::launch::async, [&] { return measure_card(card, measure); }));
    }
    json::array devices;
    std::string text = fmt::format("{} at block {}: epoch {}, a dataset of {}\n", rig.algorithm->name(),
                                   block, epoch.number, bytes_text(algorithms::dataset_bytes(epoch)));
    bool passed = true;
    for (auto& future : running) {
        const Measured result = future.get();
        devices.push_back(result.fields);
        text += "\n" + result.text;
        passed = passed && result.passed;
    }
    if (as_json) {
        print_json({{"algorithm", rig.algorithm->name()},
                    {"block", block},
                    {"epoch", epoch.number},
                    {"dataset_bytes", algorithms::dataset_bytes(epoch)},
                    {"devices", devices}});
    } else {
        fmt::print("{}", text);
    }
    return passed ? exit_success : exit_failure;
}

}  // namespace adit::app
