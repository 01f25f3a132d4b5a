// What `bench` and `probe` have in common.
#pragma once

#include "app/hardware.hpp"
#include "app/json.hpp"
#include "console/screen.hpp"
#include "devices/card_worker.hpp"

namespace adit::app {

/// One card's results, for JSON and for people, or else why it has none.
struct CardResult {
    std::string backend;
    json::object fields;
    std::string text;
    bool passed = true;
    std::optional<std::string> failure;
};

/// What follows the cards' own results.
struct Conclusion {
    json::object fields;
    std::string text;
};

/// Shows how far a measurement has come: as bars on a terminal, and elsewhere as a line every few seconds.
class Progress {
public:
    struct Step {
        std::string name;
        double fraction = 0;
    };

    void show(const std::vector<Step>& steps);

private:
    console::Footer footer_;
    std::optional<Time> last_line_;
};

/// The work and the cards that the flags ask to have measured.
struct MeasurementPlan {
    MeasurementPlan(const Flags& flags, SpareCpu spare_cpu);

    /// The command that times random reads like those of a search, over a dataset of this epoch's size.
    worker::ProbeReads reads_probe(const algorithms::Epoch& sized_as) const;
    double hashrate_allowed_by(double reads_per_second) const;

    /// Prints the results, which are in the order of the cards, and returns the exit code.
    int print(const std::vector<CardResult>& results, const Conclusion& conclusion) const;

    bool as_json;
    rig_file::Settings settings;
    algorithms::Algorithm algorithm;
    std::uint64_t block;
    std::string block_note;  ///< Where the block comes from, unless it was given.
    algorithms::Epoch epoch;
    std::vector<devices::Card> cards;
};

/// How often a measurement looks whether its cards have finished or failed.
inline constexpr std::chrono::milliseconds progress_interval{20};

/// Whether the card's last plugin has failed. Mining would keep trying, but a measurement gives up.
bool has_failed_for_good(const devices::CardWorker& worker);

}  // namespace adit::app
