// What bench and probe have in common.
#pragma once

#include "algorithms/epoch.hpp"
#include "app/direct_worker.hpp"
#include "app/hardware.hpp"
#include "app/json.hpp"

namespace adit::app {

/// One device's results, in both forms.
struct Measured {
    json::object fields;
    std::string text;
    bool passed = true;
};

/// The work and the cards that the flags ask to have measured.
struct Trial {
    Trial(const Flags& flags, SpareCpu spare_cpu);

    /// Measures all cards at once, as they would mine, prints the results and returns the exit code.
    int run(const std::function<Measured(devices::DirectWorker&, const devices::Route&)>& measure) const;

    bool as_json;
    rig_file::Settings rig;
    std::uint64_t block;
    algorithms::Epoch epoch;
    std::vector<devices::Card> cards;
};

}  // namespace adit::app
