// Loads a plugin's file, and asks the plugin what it is and which devices it sees.
#pragma once

#include "worker/channel.hpp"

#include <filesystem>

namespace adit::worker {

/// Loads the plugin for the rest of the process's life, and returns its checked table. Throws sdk::Error with
/// ADIT_UNSUPPORTED, whose text says what is wrong with the file without naming it.
const adit_plugin& load_plugin(const std::filesystem::path& path);

/// Throws as load_plugin() does, unless the table is complete and is of ABI 1.2 or a later minor.
const adit_plugin& checked_table(const adit_plugin* table);

/// Answers a Survey. The PluginInfo is sent first, so that it arrives even if the plugin's driver crashes.
void survey(const adit_plugin& plugin, const adit_host& host, const Survey& request, const Channel& channel);

}  // namespace adit::worker
