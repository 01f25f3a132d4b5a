#include "devices/survey.hpp"

#include "base/log.hpp"
#include "base/text.hpp"
#include "devices/folders.hpp"
#include "devices/worker_process.hpp"
#include "os/paths.hpp"

#include <fcntl.h>

#include <algorithm>
#include <fstream>
#include <list>

namespace adit::devices {
namespace {

using namespace std::chrono_literals;

constexpr auto loading_time_limit = 30s;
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

/// One plugin's child process, until it has had its say.
class Surveyor {
public:
    Surveyor(Plugin& plugin, const SurveyScope& scope) : plugin_(plugin), logs_(scope.logs) {
        process_.channel().try_send(
            worker::Survey{plugin.path, os::cache_folder(), scope.devices, scope.only_backend});
    }

    bool is_done() const { return is_done_; }
    const worker::Channel& channel() { return process_.channel(); }
    bool has_found_gpu() const {
        return is_done_ && !std::ranges::all_of(plugin_.devices, &worker::DeviceInfo::is_cpu);
    }

    void read_reports() {
        while (!is_done_ && process_.channel().wait(0ms)) {
            const auto report = process_.channel().receive<worker::Report>();
            if (!report) {
                process_.wait_for_end();
                finish(fmt::format("it {} {}", process_.ending(), stage()));
            } else if (++reports_ > max_reports) {
                finish(fmt::format("it sent over {} messages {}", max_reports, stage()));
            } else {
                take(*report);
            }
        }
    }

    void give_up_if_late(std::chrono::seconds waited, bool is_late_for_listing) {
        if (!is_done_ && (is_late_for_listing || (!plugin_.loaded() && waited >= loading_time_limit))) {
            process_.kill();
            finish(fmt::format("it hung for {} s {}", waited.count(), stage()));
        }
    }

private:
    void take(const worker::Report& report) {
        if (const auto* info = std::get_if<worker::PluginInfo>(&report)) {
            plugin_.info = made_printable(*info);
        } else if (const auto* device = std::get_if<worker::DeviceInfo>(&report)) {
            plugin_.devices.push_back(made_printable(*device));
        } else if (const auto* line = std::get_if<worker::Log>(&report)) {
            log_for(plugin_.info.name, {logs_ ? line->level : ADIT_LOG_DEBUG, line->text});
        } else {
            const auto* failure = std::get_if<worker::Failure>(&report);
            finish(failure != nullptr ? printable(failure->text) : "");
        }
    }

    void finish(std::string problem) {
        is_done_ = true;
        process_.hang_up();
        plugin_.problem = std::move(problem);
        if (!plugin_.problem.empty()) {
            plugin_.devices.clear();
        }
    }

    const char* stage() const { return plugin_.loaded() ? "while listing its devices" : "while loading"; }

    Plugin& plugin_;
    bool logs_;
    WorkerProcess process_;
    int reports_ = 0;
    bool is_done_ = false;
};

void wait_for(std::list<Surveyor>& surveyors, const std::stop_token& stop) {
    const std::size_t gpus = gpus_on_bus().size();
    const auto began = worker::Clock::now();
    auto deadline = began + listing_time_limit(gpus, false);
    while (true) {
        const auto now = worker::Clock::now();
        std::vector<const worker::Channel*> pending;
        for (Surveyor& surveyor : surveyors) {
            surveyor.read_reports();
            surveyor.give_up_if_late(std::chrono::floor<std::chrono::seconds>(now - began),
                                     now >= deadline || stop.stop_requested());
            if (surveyor.has_found_gpu()) {
                deadline = std::min(deadline, now + listing_time_limit(gpus, true));
            } else if (!surveyor.is_done()) {
                pending.push_back(&surveyor.channel());
            }
        }
        if (pending.empty()) {
            return;
        }
        worker::Channel::wait_for_any(pending, 100ms);
    }
}

}  // namespace

std::vector<Plugin> survey_plugins(const std::vector<std::filesystem::path>& named_folders,
                                   const SurveyScope& scope, const std::stop_token& stop) {
    std::vector<Plugin> plugins;
    for (const auto& file : plugin_files(named_folders)) {
        plugins.push_back({.path = file, .problem = printable(why_refused(file))});
    }
    std::list<Surveyor> surveyors;
    for (Plugin& plugin : plugins) {
        if (plugin.problem.empty()) {
            plugin.held_file =
                std::make_shared<os::Descriptor>(open(plugin.path.c_str(), O_PATH | O_CLOEXEC));
            surveyors.emplace_back(plugin, scope);
        }
    }
    wait_for(surveyors, stop);

    for (auto plugin = plugins.begin(); plugin != plugins.end(); ++plugin) {
        const auto namesake = std::find_if(plugins.begin(), plugin, [&](const Plugin& earlier) {
            return earlier.info.name == plugin->info.name;
        });
        if (plugin->loaded() && namesake != plugin) {
            *plugin = {.path = plugin->path,
                       .problem = fmt::format("{} comes first and is also named {}",
                                              printable(namesake->path.string()), plugin->info.name)};
        }
    }
    return plugins;
}

std::vector<BusDevice> gpus_on_bus(const std::filesystem::path& pci_devices) {
    std::vector<BusDevice> gpus;
    std::error_code ignored;
    for (std::filesystem::directory_iterator entry(pci_devices, ignored), end; entry != end;
         entry.increment(ignored)) {
        // The base classes of display controllers and of processing accelerators.
        std::string device_class;
        std::ifstream(entry->path() / "class") >> device_class;
        if (device_class.starts_with("0x03") || device_class.starts_with("0x12")) {
            gpus.push_back({entry->path().filename(),
                            std::filesystem::read_symlink(entry->path() / "driver", ignored).filename()});
        }
    }
    std::ranges::sort(gpus, {}, &BusDevice::address);
    return gpus;
}

// Without persistence mode, NVIDIA's driver takes up to 3 s to start each card, for CUDA and again for
// OpenCL. While no card has been found, there is nothing to lose by waiting longer still.
std::chrono::seconds listing_time_limit(std::size_t gpus_on_bus, bool has_found_gpu) {
    return (has_found_gpu ? 30s : 120s) + static_cast<int>(gpus_on_bus) * 6s;
}

void log_for(std::string_view source, const worker::Log& line) {
    const auto level = std::clamp<std::int32_t>(line.level, ADIT_LOG_DEBUG, ADIT_LOG_ERROR);
    log::write(static_cast<log::Level>(level), fmt::format("{}: {}", source, line.text));
}

}  // namespace adit::devices
