// Checks the backends and options that a rig file's device rules name against what the plugins offer.
#pragma once

#include "devices/survey.hpp"
#include "rig_file/settings.hpp"

namespace adit::devices {

/// Throws rig_file::Error if a rule names an unknown backend, or an option that none of its plugins takes.
void check_rules(const std::vector<rig_file::DeviceRule>& rules, const std::vector<Plugin>& plugins);

/// Returns the setting as the plugin spells it, or nothing if the plugin does not take this option and value.
std::optional<worker::Option> option_for(const worker::PluginInfo& plugin, const rig_file::Setting& setting);

}  // namespace adit::devices
