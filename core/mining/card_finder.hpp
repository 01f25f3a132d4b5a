#pragma once

#include "mining/rig.hpp"

namespace adit::mining {

/// Keeps a rig's list of cards up to date: it plans them from the plugins and the settings, and looks again
/// from time to time for cards and plugins that have come or gone. It must outlive any run of the clock.
class CardFinder {
public:
    /// If only_backend is set, no other plugin is asked for its devices.
    CardFinder(Machine& machine, Rig& rig, std::string only_backend);

    /// Mines with these settings, and with these plugins or else the known ones. Returns the number of cards.
    /// Throws rig_file::Error for a mistake in the settings, and then changes nothing.
    std::size_t configure(const rig_file::Settings& settings,
                          std::optional<std::vector<devices::Plugin>> plugins);

    /// Looks for cards at once, and then often for a while.
    void look_again();

private:
    struct Plan {
        std::vector<devices::Card> cards;  ///< Those that mine, or will once they are there.
        std::vector<std::string> unserved;
    };

    Plan plan(const std::vector<devices::Plugin>& plugins, const rig_file::Settings& settings);
    void tick();
    void take_survey(std::vector<devices::Plugin> plugins);
    Duration next_wait(Duration survey_time);

    Machine& machine_;
    Rig& rig_;
    const devices::SurveyScope scope_;
    rig_file::Settings settings_;
    std::vector<devices::Plugin> plugins_;
    std::uint64_t plugin_lists_ = 0;  ///< Counts the lists given to configure(), to spot an outdated survey.
    devices::CardLabels labels_;

    std::vector<devices::BusDevice> bus_;
    Time next_look_at_bus_;
    std::size_t cards_in_need_ = 0;
    bool is_surveying_ = false;
    Time next_survey_;
    BackOff survey_wait_;
    Timer timer_;
};

/// Throws an error that says how to name the pool or algorithm that is lacking. for_whom follows "no pool".
void require_work(bool has_pools, bool has_algorithm, const std::string& for_whom);

}  // namespace adit::mining
