#include "app/commands.hpp"
#include "app/hardware.hpp"
#include "app/settings.hpp"
#include "base/clock.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "console/log.hpp"
#include "control/service/note.hpp"
#include "mining/card_finder.hpp"
#include "mining/machine.hpp"
#include "monitor/api/server.hpp"
#include "monitor/notify/notifier.hpp"
#include "monitor/service_notifier.hpp"
#include "monitor/status_text.hpp"
#include "monitor/terminal_view.hpp"
#include "monitor/unpaid_timer.hpp"
#include "os/signals.hpp"

#include <algorithm>
#include <chrono>
#include <future>

namespace adit::app {
namespace {

rig_file::Settings read_mining_settings(const Flags& flags) {
    rig_file::Settings settings = load_settings_with_pools(flags);
    if (std::ranges::all_of(settings.devices,
                            [](const rig_file::DeviceRule& rule) { return rule.pools.empty(); })) {
        mining::require_work(!settings.pools.empty(), settings.algorithm.has_value(), "");
    }
    // The rig can still earn, so this is no reason to stop it.
    if (const auto mistake = healing_mistake(settings)) {
        log::warning("{}", *mistake);
    }
    return settings;
}

void set_up_log(const rig_file::Settings& settings) {
    log::set_level(settings.log_level);
    console::set_log_outputs(settings.log_file, settings.log_json, settings.log_max_bytes,
                             settings.log_max_files);
}

void log_refusal(const std::string& cause) {
    log::error("not reloaded, so the rig runs on as it was: {}", cause);
}

/// Keeps the rig, its displays and its API in step with the rig file.
class RunningRig {
public:
    /// Throws rig_file::Error for a mistake in the settings.
    explicit RunningRig(Flags flags);

    /// Mines, and prints the totals. Returns the exit code, which is exit_failure if the plugins refuse every
    /// card.
    int run();

private:
    void reload();
    void reload_plugins(const rig_file::Settings& settings);
    void change_to(const rig_file::Settings& settings, std::optional<std::vector<devices::Plugin>> plugins);
    void move_api(const rig_file::Api& wanted);
    void set_up_alerts(const rig_file::Settings& settings);
    void leave_unpaid(const std::string& reason);

    const Flags flags_;
    rig_file::Settings settings_;
    net::EventLoop loop_;
    mining::RealMachine machine_;
    mining::Rig rig_;
    mining::CardFinder finder_;
    monitor::Notifier notifier_;
    monitor::UnpaidTimer unpaid_timer_;
    std::optional<monitor::TerminalView> display_;
    rig_file::Api api_settings_;
    std::optional<monitor::ApiServer> api_;
    Timer api_move_timer_{loop_};
    std::uint64_t reloads_ = 0;
};

RunningRig::RunningRig(Flags flags)
    : flags_(std::move(flags)),
      settings_(read_mining_settings(flags_)),
      machine_(loop_),
      rig_(machine_, [this] { reload(); }),
      finder_(machine_, rig_, flags_.backend),
      notifier_(loop_, std::bind_front(net::post_once, std::ref(loop_)), [this] { return rig_.snapshot(); }),
      unpaid_timer_(
          loop_, [this] { return rig_.snapshot(); }, std::bind_front(&RunningRig::leave_unpaid, this)),
      api_settings_(settings_.api) {
    set_up_log(settings_);
    rig_.connect_early(settings_);
    // The loop runs meanwhile, so the pool is reached and the light cache is begun.
    std::packaged_task survey([this] { return find_hardware(settings_, flags_); });
    auto surveyed = survey.get_future();
    net::Background surveyor(loop_, 1);
    surveyor.run([&] {
        survey();
        return [this] { loop_.stop(); };
    });
    loop_.run();
    const Hardware hardware = surveyed.get();
    choose_cards(hardware, SpareCpu::never);  // This warns, and throws if there is no card.
    // With settings of its own, this run's control process will put those cards back.
    if (std::ranges::all_of(hardware.cards, &rig_file::Control::changes_nothing, &devices::Card::control)) {
        control::warn_of_abandoned_cards(control::Places::from_environment().notes);
    }
    finder_.configure(settings_, hardware.plugins);
    set_up_alerts(settings_);
    if (api_settings_.bind) {
        api_.emplace(loop_, api_settings_, rig_);
    }
    display_.emplace(loop_, rig_, settings_.status_interval);
}

int RunningRig::run() {
    loop_.on_signal(os::hang_up_signal, [this] {
        try {
            if (!os::is_hang_up()) {
                reload();
            }
        } catch (const std::invalid_argument&) {  // NOLINT(bugprone-empty-catch): it is in the log
        }
    });
    monitor::ServiceNotifier service(loop_);
    const bool survived = rig_.run(loop_);
    display_.reset();
    console::print_totals(monitor::summary(rig_.snapshot()));
    if (!survived) {
        return exit_failure;
    }
    return unpaid_timer_.has_run_out() ? exit_unpaid : exit_success;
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
    set_up_alerts(settings);
    if (settings.status_interval != settings_.status_interval) {
        display_.emplace(loop_, rig_, settings.status_interval);
    }
    // The request for this reload may be the API's own, whose answer must leave before the server closes.
    api_move_timer_.start(std::chrono::milliseconds(100), [this] { move_api(settings_.api); });
    settings_ = settings;
    const std::vector<std::string>& changes = rig_.last_changes();
    log::info("reloaded: {} devices mine; {}", cards,
              changes.empty() ? "nothing changed" : joined(changes, "; "));
}

void RunningRig::set_up_alerts(const rig_file::Settings& settings) {
    notifier_.configure(settings.notify);
    unpaid_timer_.set_limit(settings.exit_if_unpaid);
}

void RunningRig::leave_unpaid(const std::string& reason) {
    log::error("exiting, since {}", reason);
    notifier_.announce_exit("Adit exits, since " + reason, [this] { rig_.stop(); });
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
                api_.emplace(loop_, settings, rig_);
            }
            api_settings_ = settings;
            return;
        } catch (const std::runtime_error& failure) {
            log::write(log::Level::error, failure.what());
        }
    }
}

}  // namespace

int mine(const Flags& flags) {
    // Until mining starts there is nothing to wind down or to reload.
    os::exit_at_stop_signals();
    console::start_background_output();
    os::stop_at_hang_up();
    const int exit_code = RunningRig(flags).run();
    // The event loop has restored the default actions, by which a second signal would cut off the totals.
    os::ignore_stop_and_hang_up();
    if (exit_code == exit_failure) {
        throw std::runtime_error("the plugins refuse every device");
    }
    return exit_code;
}

}  // namespace adit::app
