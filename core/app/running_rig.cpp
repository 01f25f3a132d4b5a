#include "app/running_rig.hpp"

#include "app/settings.hpp"
#include "console/log.hpp"
#include "console/text.hpp"
#include "supervisor/rule_check.hpp"
#include "watch/service_notifier.hpp"
#include "watch/status_text.hpp"

#include <algorithm>
#include <csignal>
#include <future>

namespace adit::app {
namespace {

using supervisor::Card;

void require_work(bool has_pools, bool has_algorithm, const std::string& for_whom) {
    if (!has_pools) {
        throw rig::Error(
            fmt::format("no pool{}: name one with -P, or under \"pools\" in a rig file", for_whom));
    }
    if (!has_algorithm) {
        throw rig::Error(fmt::format(
            "no algorithm{}: name one of {} with --algo, or as \"algorithm\" in a rig file. A pool's jobs do "
            "not reveal it, and a wrong guess would waste every share",
            for_whom, console::joined(algorithm_names())));
    }
}

void require_work(const std::vector<Card>& cards) {
    for (const Card& card : cards) {
        require_work(!card.pools.empty(), card.algorithm.has_value(),
                     fmt::format(" for {} ({})", card.label, card.device.name));
    }
}

rig::Rig read_mining_settings(const Flags& flags) {
    rig::Rig rig = read_settings(flags);
    if (std::ranges::all_of(rig.devices, [](const rig::DeviceRule& rule) { return rule.pools.empty(); })) {
        require_work(!rig.pools.empty(), rig.algorithm.has_value(), "");
    }
    return rig;
}

void set_up_log(const rig::Rig& rig) {
    set_log_level(rig);
    console::set_log_outputs(rig.log_file, rig.log_json, rig.log_max_bytes, rig.log_max_files);
}

void log_refusal(const std::string& cause) {
    console::error("not reloaded, so the rig runs on as it was: {}", cause);
}

}  // namespace

RunningRig::RunningRig(Flags flags)
    : flags_(std::move(flags)),
      settings_(read_mining_settings(flags_)),
      mining_(loop_, [this] { reload(); }),
      api_settings_(settings_.api),
      surveyor_(loop_, 1) {
    set_up_log(settings_);
    mining_.connect_early(settings_);
    std::packaged_task survey([this] { return find_hardware(settings_, flags_); });
    auto surveyed = survey.get_future();
    surveyor_.run([&] {
        survey();
        return [this] { loop_.stop(); };
    });
    loop_.run();
    const Hardware hardware = surveyed.get();
    const std::vector<Card> cards = choose_cards(hardware, SpareCpu::never);
    require_work(cards);
    plugins_ = hardware.plugins;
    if (api_settings_.bind) {
        api_.emplace(loop_, api_settings_, mining_);
    }
    mining_.configure(settings_, cards);
    display_.emplace(loop_, mining_, settings_.status_interval);
}

bool RunningRig::run() {
    loop_.on_signal(SIGHUP, [this] {
        try {
            reload();
        } catch (const std::invalid_argument&) {  // NOLINT(bugprone-empty-catch): it is in the log
        }
    });
    watch::ServiceNotifier notifier(loop_);
    const bool survived = mining_.run();
    display_.reset();
    fmt::print("{}", watch::summary(mining_.snapshot()));
    return survived;
}

void RunningRig::reload() {
    try {
        const rig::Rig settings = read_mining_settings(flags_);
        ++reloads_;
        if (settings.plugin_dirs == settings_.plugin_dirs) {
            change_to(settings, plugins_);
        } else {
            reload_plugins(settings);
        }
    } catch (const std::runtime_error& mistake) {
        log_refusal(mistake.what());
        throw std::invalid_argument(mistake.what());
    }
}

void RunningRig::reload_plugins(const rig::Rig& settings) {
    surveyor_.run([this, settings, reload = reloads_]() -> supervisor::Background::Sequel {
        try {
            return
                [this, settings, reload, plugins = find_plugins(settings, {.only_backend = flags_.backend})] {
                    try {
                        if (reload == reloads_) {
                            change_to(settings, plugins);
                        }
                    } catch (const rig::Error& mistake) {
                        log_refusal(mistake.what());
                    }
                };
        } catch (const std::exception& failure) {
            return [cause = std::string(failure.what())] { log_refusal(cause); };
        }
    });
}

void RunningRig::change_to(const rig::Rig& settings, const std::vector<supervisor::Plugin>& plugins) {
    supervisor::check_rules(settings.devices, plugins);
    std::vector<Card> cards = supervisor::plan_cards(plugins, settings);
    std::erase_if(cards, std::not_fn(&Card::mines));
    require_work(cards);

    set_up_log(settings);
    mining_.configure(settings, cards);
    if (settings.status_interval != settings_.status_interval) {
        display_.emplace(loop_, mining_, settings.status_interval);
    }
    // The request for this reload may be the API's own.
    loop_.post([this] { move_api(settings_.api); });
    settings_ = settings;
    plugins_ = plugins;
    console::info("reloaded: {} devices mine", cards.size());
}

void RunningRig::move_api(const rig::Api& wanted) {
    if (wanted == api_settings_) {
        return;
    }
    // If the new address is taken, the old one keeps its place, under the new token.
    rig::Api fallback = wanted;
    fallback.bind = api_settings_.bind;
    for (const rig::Api& settings : {wanted, fallback}) {
        api_.reset();
        api_settings_ = {};
        try {
            if (settings.bind) {
                api_.emplace(loop_, settings, mining_);
            }
            api_settings_ = settings;
            return;
        } catch (const std::runtime_error& failure) {
            console::log_text(console::Level::error, failure.what());
        }
    }
}

}  // namespace adit::app
