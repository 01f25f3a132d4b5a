// The flags that choose cards, their plugin and its options.
#pragma once

#include "app/commands.hpp"
#include "rig_file/settings.hpp"

#include <string_view>
#include <vector>

namespace adit::app {

/// The origin of the rules that come from -d.
inline constexpr std::string_view device_list_flag = "-d";

/// Turns those flags into device rules, which go after the rig file's. Throws rig_file::Error.
std::vector<rig_file::DeviceRule> device_rules_of(const Flags& flags);

}  // namespace adit::app
