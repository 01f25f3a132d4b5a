#pragma once

#include "worker/messages.hpp"

#include <filesystem>

namespace adit::supervisor {

/// What is known of a plugin file. Its texts are printable.
struct Plugin {
    std::filesystem::path path;
    worker::PluginInfo info;  ///< has no name unless it loaded
    std::vector<worker::DeviceInfo> devices;
    std::string problem;  ///< why it did not load, or has no devices

    bool loaded() const { return !info.name.empty(); }
};

struct SurveyScope {
    bool devices = true;       ///< listing them starts the drivers
    std::string only_backend;  ///< if set, the one plugin whose devices matter
};

/// Asks all plugins at once, each in a child process with a deadline. Of two with one name, the first counts.
std::vector<Plugin> survey_plugins(const std::vector<std::filesystem::path>& named_folders,
                                   const SurveyScope& scope);

}  // namespace adit::supervisor
