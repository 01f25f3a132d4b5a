#include "app/hardware.hpp"

#include "app/device_flags.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "devices/plugin_files.hpp"
#include "devices/rule_check.hpp"

#include <algorithm>

namespace adit::app {
namespace {

using devices::Card;
using devices::Plugin;

std::string why_no_card(const Hardware& hardware) {
    std::vector<std::string> reasons;
    for (const Plugin& plugin : hardware.plugins) {
        if (plugin.loaded() && !plugin.problem.empty()) {
            reasons.push_back(fmt::format("{}: {}", plugin.info.name, plugin.problem));
        }
    }
    for (const Card& card : hardware.cards) {
        if (card.device.is_integrated && !card.wanted) {
            reasons.push_back(fmt::format("{} ({}) is integrated, and mines only when asked for", card.label,
                                          card.device.name));
        } else if (card.routes.empty()) {
            reasons.push_back(
                fmt::format("{} ({}): {}", card.label, card.device.name, joined(card.passed_over)));
        }
    }
    if (std::ranges::none_of(hardware.plugins, &Plugin::loaded)) {
        reasons.push_back("there is no plugin in " + devices::installed_plugin_folder().string());
    }
    return reasons.empty() ? "no plugin sees one" : joined(reasons, "; ");
}

}  // namespace

void warn_of_unusable_files(const std::vector<Plugin>& plugins) {
    for (const Plugin& plugin : plugins) {
        if (!plugin.loaded()) {
            log::warning("ignoring {}: {}", plugin.path.string(), plugin.problem);
        }
    }
}

std::vector<Plugin> find_plugins(const rig_file::Settings& settings, const devices::SurveyScope& scope) {
    auto plugins = devices::survey_plugins(settings.plugin_dirs, scope);
    warn_of_unusable_files(plugins);
    devices::check_rules(settings.devices, plugins);
    return plugins;
}

Hardware find_hardware(const rig_file::Settings& settings, const Flags& flags) {
    Hardware hardware{find_plugins(settings, {.only_backend = flags.backend})};
    hardware.cards = devices::plan_cards(hardware.plugins, settings);
    if (flags.backend.empty()) {
        hardware.driver_advice = devices::advice_for_unseen_cards(hardware.cards, os::gpus_on_bus());
    }
    for (const rig_file::DeviceRule& rule : settings.devices) {
        // This is no error, since one file may serve a whole farm. But it may be a slip, so it gets a line.
        if (flags.backend.empty() && !devices::matches_any_device(rule, hardware.plugins)) {
            log::info("the rule from {} matches no device here", rule.origin);
        }
        if (!rule.only_label.empty() &&
            std::ranges::count(hardware.cards, rule.only_label, &Card::label) == 0) {
            const bool chooses = rule.origin == device_list_flag;
            log::warning("{} {} {}, and there is no such card. If one is missing, the others may {}",
                         rule.origin, chooses ? "names" : "has a value for", rule.only_label,
                         chooses ? "have new numbers" : "get the wrong values");
        }
    }
    return hardware;
}

std::vector<Card> choose_cards(const Hardware& hardware, SpareCpu spare_cpu) {
    std::vector<Card> chosen;
    std::ranges::copy_if(hardware.cards, std::back_inserter(chosen), &Card::mines);
    const auto spare = std::ranges::find_if(hardware.cards, [](const Card& card) {
        return card.device.is_cpu && !card.wanted && !card.routes.empty();
    });
    const bool has_spare = spare != hardware.cards.end();

    if (!hardware.driver_advice.empty()) {
        log::info("{}", hardware.driver_advice);
    }
    if (chosen.empty() && (!has_spare || spare_cpu == SpareCpu::never)) {
        throw std::runtime_error(fmt::format("no usable GPU ({}){}", why_no_card(hardware),
                                             has_spare ? "; to mine on the CPU, add --backend cpu" : ""));
    }
    for (const Card& card : hardware.cards) {
        if (card.unserved && !card.device.is_cpu) {
            log::warning("no plugin can serve {} ({}): {}", card.label, card.device.name,
                         joined(card.passed_over, "; "));
        }
    }
    if (chosen.empty()) {
        log::info("no usable GPU ({}), so using the CPU", why_no_card(hardware));
    }
    const bool has_cpu = std::ranges::any_of(chosen, [](const Card& card) { return card.device.is_cpu; });
    if (chosen.empty() || (spare_cpu == SpareCpu::always && has_spare && !has_cpu)) {
        chosen.push_back(*spare);
    }
    return chosen;
}

}  // namespace adit::app
