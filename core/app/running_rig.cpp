#include "app/running_rig.hpp"

#include "app/settings.hpp"
#include "base/log.hpp"
#include "console/log.hpp"
#include "monitor/service_notifier.hpp"
#include "monitor/status_text.hpp"
#include "os/hang_up.hpp"

#include <algorithm>
#include <csignal>
#include <future>

namespace adit::app {
namespace {

rig_file::Settings read_mining_settings(const Flags& flags) {
    rig_file::Settings rig = read_settings(flags);
    if (std::ranges::all_of(rig.devices,
                            [](const rig_file::DeviceRule& rule) { return rule.pools.empty(); })) {
        mining::require_work(!rig.pools.empty(), rig.algorithm.has_value(), "");
    }
    return rig;
}

void set_up_log(const rig_file::Settings& rig) {
    set_log_level(rig);
    console::set_log_outputs(rig.log_file, rig.log_json, rig.log_max_bytes, rig.log_max_files);
}

void log_refusal(const std::string& cause) {
    log::error("not reloaded, so the rig runs on as it was: {}", cause);
}

}  // namespace

RunningRig::RunningRig(Flags flags)
    : flags_(std::move(flags)),
      settings_(read_mining_settings(flags_)),
      machine_(loop_),
      mining_(machine_, [this] { reload(); }),
      finder_(machine_, mining_, flags_.backend),
      api_settings_(settings_.api) {
    set_up_log(settings_);
    mining_.connect_early(settings_);
    std::packaged_task survey([this] { return find_hardware(settings_, flags_); });
    auto surveyed = survey.get_future();
    net::Background surveyor(loop_, 1);
    surveyor.run([&] {
        survey();
        return [this] { loop_.stop(); };
    });
    loop_.run();
    const Hardware hardware = surveyed.get();
    choose_cards(hardware, SpareCpu::never);  // for its warnings, and its error if there is none
    finder_.configure(settings_, hardware.plugins);
    if (api_settings_.bind) {
        api_.emplace(loop_, api_settings_, mining_);
    }
    display_.emplace(loop_, mining_, settings_.status_interval);
}

bool RunningRig::run() {
    loop_.on_signal(SIGHUP, [this] {
        try {
            if (!os::is_hang_up()) {
                reload();
            }
        } catch (const std::invalid_argument&) {  // NOLINT(bugprone-empty-catch): it is in the log
        }
    });
    monitor::ServiceNotifier notifier(loop_);
    const bool survived = mining_.run(loop_);
    display_.reset();
    console::print_totals(monitor::summary(mining_.snapshot()));
    return survived;
}

void RunningRig::reload() {
    try {
        const rig_file::Settings settings = read_mining_settings(flags_);
        ++reloads_;
        if (settings.plugin_dirs == settings_.plugin_dirs) {
            change_to(settings, std::nullopt);
        } else {
            reload_plugins(settings);
        }
    } catch (const std::runtime_error& mistake) {
        log_refusal(mistake.what());
        throw std::invalid_argument(mistake.what());
    }
}

void RunningRig::reload_plugins(const rig_file::Settings& settings) {
    machine_.host().survey(settings.plugin_dirs, {.only_backend = flags_.backend},
                           [this, settings, reload = reloads_](auto plugins, const std::string& failure) {
                               try {
                                   if (!failure.empty()) {
                                       log_refusal(failure);
                                   } else if (reload == reloads_) {
                                       warn_of_unusable_files(plugins);
                                       change_to(settings, std::move(plugins));
                                   }
                               } catch (const rig_file::Error& mistake) {
                                   log_refusal(mistake.what());
                               }
                           });
}

void RunningRig::change_to(const rig_file::Settings& settings,
                           std::optional<std::vector<devices::Plugin>> plugins) {
    const std::size_t cards = finder_.configure(settings, std::move(plugins));
    set_up_log(settings);
    if (settings.status_interval != settings_.status_interval) {
        display_.emplace(loop_, mining_, settings.status_interval);
    }
    // The request for this reload may be the API's own.
    loop_.post([this] { move_api(settings_.api); });
    settings_ = settings;
    log::info("reloaded: {} devices mine", cards);
}

void RunningRig::move_api(const rig_file::Api& wanted) {
    if (wanted == api_settings_) {
        return;
    }
    // If the new address is taken, the old one keeps its place, under the new token.
    rig_file::Api fallback = wanted;
    fallback.bind = api_settings_.bind;
    for (const rig_file::Api& settings : {wanted, fallback}) {
        api_.reset();
        api_settings_ = {};
        try {
            if (settings.bind) {
                api_.emplace(loop_, settings, mining_);
            }
            api_settings_ = settings;
            return;
        } catch (const std::runtime_error& failure) {
            log::write(log::Level::error, failure.what());
        }
    }
}

}  // namespace adit::app
