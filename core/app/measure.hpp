// What bench and probe have in common.
#pragma once

#include "app/hardware.hpp"
#include "app/json.hpp"
#include "pow/epoch.hpp"
#include "supervisor/direct_worker.hpp"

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
    int run(
        const std::function<Measured(supervisor::DirectWorker&, const supervisor::Route&)>& measure) const;

    bool as_json;
    rig::Rig rig;
    std::uint64_t block;
    pow::Epoch epoch;
    std::vector<supervisor::Card> cards;
};

}  // namespace adit::app
