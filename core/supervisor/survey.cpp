#include "supervisor/survey.hpp"

#include "console/log.hpp"
#include "console/text.hpp"
#include "supervisor/folders.hpp"
#include "supervisor/worker_process.hpp"

#include <algorithm>
#include <list>

namespace adit::supervisor {
namespace {

using console::printable;

// A driver takes about a second to wake each card.
constexpr std::chrono::seconds time_limit{30};
constexpr int max_reports = 4096;

worker::PluginInfo made_printable(worker::PluginInfo info) {
    info.version = printable(info.version);
    std::ranges::transform(info.algorithms, info.algorithms.begin(), printable);
    std::ranges::transform(info.architectures, info.architectures.begin(), printable);
    return info;
}

worker::DeviceInfo made_printable(worker::DeviceInfo device) {
    for (std::string* text :
         {&device.name, &device.vendor, &device.pci, &device.uuid, &device.kernel, &device.problem}) {
        *text = printable(*text);
    }
    return device;
}

/// Returns the plugin's problem, if it has one.
std::string hear(WorkerProcess& process, Plugin& plugin, worker::Clock::time_point deadline) {
    const auto stage = [&] { return plugin.loaded() ? "while listing its devices" : "while loading"; };
    for (int heard = 0; heard < max_reports; ++heard) {
        if (!process.channel().wait(
                std::chrono::ceil<std::chrono::milliseconds>(deadline - worker::Clock::now()))) {
            return fmt::format("it hung for {} s {}", time_limit.count(), stage());
        }
        const auto report = process.channel().receive<worker::Report>();
        if (!report) {
            process.wait_for_end();
            return fmt::format("it {} {}", process.ending(), stage());
        }
        if (const auto* info = std::get_if<worker::PluginInfo>(&*report)) {
            plugin.info = made_printable(*info);
        } else if (const auto* device = std::get_if<worker::DeviceInfo>(&*report)) {
            plugin.devices.push_back(made_printable(*device));
        } else if (const auto* line = std::get_if<worker::Log>(&*report)) {
            log_for(plugin.info.name, *line);
        } else if (const auto* failure = std::get_if<worker::Failure>(&*report)) {
            return printable(failure->text);
        } else {
            return {};
        }
    }
    return fmt::format("it sent over {} messages {}", max_reports, stage());
}

}  // namespace

std::vector<Plugin> survey_plugins(const std::vector<std::filesystem::path>& named_folders,
                                   const SurveyScope& scope) {
    std::vector<Plugin> found;
    std::list<WorkerProcess> processes;
    for (const auto& file : plugin_files(named_folders)) {
        found.push_back({.path = file, .problem = printable(why_refused(file))});
        if (found.back().problem.empty()) {
            processes.emplace_back().channel().try_send(
                worker::Survey{file, cache_folder(), scope.devices, scope.only_backend});
        }
    }

    const auto deadline = worker::Clock::now() + time_limit;
    std::vector<Plugin> plugins;
    auto process = processes.begin();
    for (Plugin& plugin : found) {
        if (plugin.problem.empty()) {
            plugin.problem = hear(*process, plugin, deadline);
            process++->hang_up();
        }
        const auto namesake = std::ranges::find_if(
            plugins, [&](const Plugin& earlier) { return earlier.info.name == plugin.info.name; });
        if (plugin.loaded() && namesake != plugins.end()) {
            plugin = {.path = plugin.path,
                      .problem = fmt::format("{} comes first and is also named {}",
                                             printable(namesake->path.string()), plugin.info.name)};
        }
        if (!plugin.problem.empty()) {
            plugin.devices.clear();
        }
        plugins.push_back(std::move(plugin));
    }
    return plugins;
}

}  // namespace adit::supervisor
