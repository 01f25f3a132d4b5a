#pragma once

#include "app/flags.hpp"
#include "devices/cards.hpp"

namespace adit::app {

struct Hardware {
    std::vector<devices::Plugin> plugins;
    std::vector<devices::Card> cards;
};

void warn_of_unusable_files(const std::vector<devices::Plugin>& plugins);

/// Warns of each file that is not a usable plugin. Throws rig::Error for rules that fit no plugin.
std::vector<devices::Plugin> find_plugins(const rig_file::Settings& rig, const devices::SurveyScope& scope);

Hardware find_hardware(const rig_file::Settings& rig, const Flags& flags);

/// When to use a CPU that nobody asked for.
enum class SpareCpu { never, without_gpus, always };

/// The cards to open. Warns of each that no plugin can serve, and throws the reasons if none is left.
std::vector<devices::Card> choose_cards(const Hardware& hardware, SpareCpu spare_cpu);

}  // namespace adit::app
