#pragma once

#include "devices/survey.hpp"
#include "rig_file/settings.hpp"

namespace adit::devices {

/// Throws rig::Error for a backend that no plugin is named, or an option that none of a rule's plugins takes.
void check_rules(const std::vector<rig_file::DeviceRule>& rules, const std::vector<Plugin>& plugins);

/// The setting as the plugin spells it. Empty if the plugin does not take it, with this value.
std::optional<worker::Option> option_for(const worker::PluginInfo& plugin, const rig_file::Setting& setting);

/// Whether a rule's word, in any letter case, is this name.
bool is_named(const std::string& name, const std::string& word);

}  // namespace adit::devices
