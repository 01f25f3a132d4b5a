#include "devices/cards.hpp"

#include "base/text.hpp"
#include "devices/rule_check.hpp"
#include "os/paths.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace adit::devices {
namespace {

/// A card as one plugin sees it.
struct PluginView {
    const Plugin* plugin;
    const worker::DeviceInfo* device;
};

/// All the views of one card.
using CardViews = std::vector<PluginView>;

bool is_same_card(const worker::DeviceInfo& a, const worker::DeviceInfo& b) {
    return (!a.pci.empty() && a.pci == b.pci) || (!a.uuid.empty() && a.uuid == b.uuid);
}

/// Returns each card's views, with the highest priority first.
std::vector<CardViews> group_by_card(const std::vector<Plugin>& plugins) {
    std::vector<CardViews> cards;
    for (const Plugin& plugin : plugins) {
        for (const worker::DeviceInfo& device : plugin.devices) {
            // One plugin may know only the address and another only the UUID, so a third can join two cards.
            const auto same = std::ranges::stable_partition(cards, [&](const CardViews& card) {
                return std::ranges::none_of(
                    card, [&](PluginView view) { return is_same_card(*view.device, device); });
            });
            CardViews joined;
            for (const CardViews& card : same) {
                joined.insert(joined.end(), card.begin(), card.end());
            }
            joined.push_back({&plugin, &device});
            std::ranges::stable_sort(joined, std::greater(),
                                     [](PluginView view) { return view.device->priority; });
            cards.erase(same.begin(), same.end());
            cards.push_back(std::move(joined));
        }
    }
    std::ranges::stable_sort(cards, {}, [](const CardViews& card) {
        const worker::DeviceInfo& device = *card.front().device;
        return std::tuple(device.is_cpu, device.pci, -std::int64_t{device.priority});
    });
    return cards;
}

/// Plugins name one card differently, so a rule applies if it matches any of their descriptions.
bool applies(const rig_file::DeviceRule& rule, const CardViews& card, const Plugin& plugin) {
    return std::ranges::any_of(card, [&](PluginView view) {
        const worker::DeviceInfo& device = *view.device;
        return rig_file::matches(rule.match, {device.vendor, device.name, device.pci, device.uuid,
                                              plugin.info.name, device.memory_bytes});
    });
}

bool allows_label(const rig_file::DeviceRule& rule, const std::string& label) {
    return rule.only_label.empty() || rule.only_label == label;
}

bool names_plugin(const rig_file::DeviceRule& rule, const Plugin& plugin) {
    const auto is_it = [&](const std::string& name) { return equals_ignoring_case(plugin.info.name, name); };
    return rule.backend ? is_it(rule.backend->value) : std::ranges::any_of(rule.match.backend.any_of, is_it);
}

bool names_model_or_card(const rig_file::DeviceMatch& match) {
    return !match.name.empty() || !match.pci.empty() || !match.uuid.empty();
}

bool matches_all(const rig_file::DeviceMatch& match) {
    return match.vendor.empty() && !match.asks_for_memory() && !names_model_or_card(match);
}

/// A rule about AMD cards on OpenCL must not start an AMD processor, so naming the plugin is not always
/// enough.
bool asks_for_cpu(const rig_file::DeviceRule& rule, const Plugin& plugin) {
    const bool sees_no_gpu = std::ranges::all_of(plugin.devices, &worker::DeviceInfo::is_cpu);
    return names_plugin(rule, plugin) &&
           (rule.enabled.value_or(false) || (matches_all(rule.match) && sees_no_gpu));
}

/// Nor must a rule about all AMD cards start the GPU in that processor.
bool asks_for_integrated_gpu(const rig_file::DeviceRule& rule, const Plugin& plugin) {
    return (rule.enabled.value_or(false) && names_model_or_card(rule.match)) ||
           (names_plugin(rule, plugin) && matches_all(rule.match) && !plugin.sees_discrete_gpu());
}

/// The settings that the rules give to one plugin on one card. Later rules override earlier ones.
struct RuleSettings {
    std::string disabled_at;  ///< Where the rule that disables the card is, or empty if it is enabled.
    std::optional<rig_file::Setting> backend;
    std::vector<worker::Option> options;
    bool cpu_asked_for = false;
    bool integrated_gpu_asked_for = false;
    std::optional<algorithms::Algorithm> algorithm;
    std::vector<pools::PoolSettings> pools;

    void apply(const rig_file::DeviceRule& rule, const Plugin& plugin) {
        if (rule.enabled) {
            disabled_at = *rule.enabled ? "" : rule.origin;
        }
        backend = rule.backend ? rule.backend : backend;
        algorithm = rule.algorithm ? rule.algorithm : algorithm;
        pools = rule.pools.empty() ? pools : rule.pools;
        const bool is_asked_for_by_label = rule.enabled.value_or(false) && !rule.only_label.empty();
        cpu_asked_for = cpu_asked_for || is_asked_for_by_label || asks_for_cpu(rule, plugin);
        integrated_gpu_asked_for =
            integrated_gpu_asked_for || is_asked_for_by_label || asks_for_integrated_gpu(rule, plugin);
        for (const rig_file::Setting& setting : rule.options) {
            if (const auto option = option_for(plugin.info, setting)) {
                std::erase_if(options,
                              [&](const worker::Option& earlier) { return earlier.name == option->name; });
                options.push_back(*option);
            }
        }
    }

    /// Says why the rules keep this plugin off the card, or returns an empty text.
    std::string refusal(const Plugin& plugin) const {
        if (!disabled_at.empty()) {
            return "disabled by " + disabled_at;
        }
        if (backend && !equals_ignoring_case(plugin.info.name, backend->value)) {
            return fmt::format("{} asks for {}", backend->origin, backend->value);
        }
        return {};
    }
};

RuleSettings apply_rules(const CardViews& card, const std::string& label, const Plugin& plugin,
                         const rig_file::Settings& rig) {
    RuleSettings settings{.algorithm = rig.algorithm, .pools = rig.pools};
    for (const rig_file::DeviceRule& rule : rig.devices) {
        if (applies(rule, card, plugin) && allows_label(rule, label)) {
            settings.apply(rule, plugin);
        }
    }
    return settings;
}

/// Says why the plugin cannot mine on the card, or returns an empty text.
std::string what_is_missing(PluginView view, const RuleSettings& settings) {
    const auto& known = view.plugin->info.algorithms;
    if (settings.algorithm &&
        std::ranges::find(known, settings.algorithm->hash_function().name()) == known.end()) {
        return fmt::format("it lacks {}", settings.algorithm->name());
    }
    // An option may supply a missing kernel, so a plugin that a rule names and gives options is always tried.
    return settings.backend && !settings.options.empty() ? "" : view.device->problem;
}

std::string choice_reason(const Card& card, const RuleSettings& settings, std::size_t plugin_count) {
    if (settings.backend) {
        return "asked for by " + settings.backend->origin;
    }
    if (plugin_count == 1) {
        return "no other plugin sees it";
    }
    return card.passed_over.empty() ? "it has the highest priority"
                                    : "the plugins before it were passed over";
}

/// These settings belong to the card, so they stay when it falls back to another plugin.
void apply_card_rules(Card& card, const CardViews& views, const Plugin& plugin,
                      const rig_file::Settings& rig) {
    for (const rig_file::DeviceRule& rule : rig.devices) {
        if (applies(rule, views, plugin) && allows_label(rule, card.label)) {
            if (!card.device.is_cpu) {
                card.control.override_with(rule.control);
            }
            card.throttle_percent = rule.throttle_percent.value_or(card.throttle_percent);
            rig_file::override_limits(card.thermal, rule.thermal);
        }
    }
}

Card plan_card(std::string label, const CardViews& views, const rig_file::Settings& rig) {
    Card card{.label = std::move(label), .device = *views.front().device};
    // Not every driver tells that a GPU is integrated.
    const bool is_integrated =
        std::ranges::any_of(views, [](PluginView view) { return view.device->is_integrated; });
    card.wanted = !is_integrated;
    for (const PluginView& view : views) {
        const Plugin& plugin = *view.plugin;
        const RuleSettings settings = apply_rules(views, card.label, plugin, rig);
        card.wanted = card.wanted || (is_integrated && settings.integrated_gpu_asked_for);
        std::string why_not = settings.refusal(plugin);
        if (why_not.empty()) {
            why_not = what_is_missing(view, settings);
            card.unserved = card.routes.empty() && !why_not.empty();
        }
        if (!why_not.empty()) {
            card.passed_over.push_back(fmt::format("{}: {}", plugin.info.name, why_not));
            continue;
        }
        if (card.routes.empty()) {
            card.device = *view.device;
            card.choice_reason = choice_reason(card, settings, views.size());
            card.wanted = card.device.is_cpu ? settings.cpu_asked_for : card.wanted;
            card.algorithm = settings.algorithm;
            card.pools = settings.pools;
            apply_card_rules(card, views, plugin, rig);
        }
        card.routes.push_back({plugin.info.name,
                               *view.device,
                               {plugin.path, os::cache_folder(), view.device->id, settings.options},
                               plugin.held_file,
                               plugin.absent_ids.contains(view.device->id)});
    }
    card.device.is_integrated = is_integrated;
    card.unserved = card.unserved && card.wanted;
    for (const PluginView& view : views) {
        card.device.pci = card.device.pci.empty() ? view.device->pci : card.device.pci;
    }
    return card;
}

/// Returns the texts by which a later survey can recognise the card.
std::vector<std::string> identities_of(const CardViews& card) {
    std::vector<std::string> identities;
    for (const auto& [plugin, device] : card) {
        const bool is_anonymous = device->pci.empty() && device->uuid.empty();
        identities.insert(identities.end(), {device->pci, device->uuid,
                                             is_anonymous ? plugin->info.name + ' ' + device->id : ""});
    }
    std::erase(identities, "");
    return identities;
}

}  // namespace

std::string CardLabels::label_of(const std::vector<std::string>& identities, bool is_cpu) {
    const auto known =
        std::ranges::find_if(identities, [&](const auto& one) { return by_identity_.contains(one); });
    std::string label = known != identities.end() ? by_identity_[*known]
                        : is_cpu                  ? fmt::format("cpu{}", cpus_++)
                                                  : fmt::format("gpu{}", gpus_++);
    for (const std::string& identity : identities) {
        by_identity_[identity] = label;
    }
    return label;
}

std::vector<Card> plan_cards(const std::vector<Plugin>& plugins, const rig_file::Settings& rig,
                             CardLabels& labels) {
    std::vector<Card> cards;
    for (const CardViews& views : group_by_card(plugins)) {
        cards.push_back(
            plan_card(labels.label_of(identities_of(views), views.front().device->is_cpu), views, rig));
    }
    return cards;
}

std::vector<Card> plan_cards(const std::vector<Plugin>& plugins, const rig_file::Settings& rig) {
    CardLabels labels;
    return plan_cards(plugins, rig, labels);
}

std::vector<Card> plan_missing_cards(const std::vector<Card>& known, const rig_file::Settings& rig,
                                     CardLabels& labels) {
    std::map<std::string, RuleSettings> by_address;
    for (const rig_file::DeviceRule& rule : rig.devices) {
        const std::vector<std::string>& named = rule.match.pci.any_of;
        for (const std::string& address : named) {
            const auto is_there = [&](const Card& card) {
                return equals_ignoring_case(address, card.device.pci);
            };
            if (address.find_first_of("*?") == std::string::npos && std::ranges::none_of(known, is_there)) {
                by_address.try_emplace(address, RuleSettings{.algorithm = rig.algorithm, .pools = rig.pools});
            }
        }
        // Only a missing card's address is known. A rule applies if it names that, or asks for nothing else.
        for (auto& [address, settings] : by_address) {
            if (std::ranges::count(named, address) > 0 ||
                (rule.only_label.empty() && rig_file::matches(rule.match, {.pci = address}))) {
                settings.apply(rule, {});
            }
        }
    }
    std::vector<Card> missing;
    for (const auto& [address, settings] : by_address) {
        if (settings.disabled_at.empty()) {
            missing.push_back({.label = labels.label_of({address}, false),
                               .device = {.name = "unknown card", .pci = address},
                               .algorithm = settings.algorithm,
                               .pools = settings.pools});
        }
    }
    return missing;
}

std::string advice_for_unseen_cards(const std::vector<Card>& known, const std::vector<os::BusDevice>& bus) {
    std::vector<std::string> unseen;
    for (const os::BusDevice& device : bus) {
        const auto is_it = [&](const Card& card) { return card.device.pci == device.address; };
        if ((device.driver == "amdgpu" || device.driver == "radeon") && std::ranges::none_of(known, is_it)) {
            unseen.push_back(device.address);
        }
    }
    if (unseen.empty()) {
        return {};
    }
    return fmt::format(
        "no driver shows the AMD GPU at {}: Vega and later need ROCm or Mesa's rusticl, and Polaris and "
        "older "
        "need rusticl or ROCm 5",
        joined(unseen));
}

bool matches_any_device(const rig_file::DeviceRule& rule, const std::vector<Plugin>& plugins) {
    return std::ranges::any_of(group_by_card(plugins), [&](const CardViews& card) {
        return std::ranges::any_of(card, [&](PluginView view) { return applies(rule, card, *view.plugin); });
    });
}

}  // namespace adit::devices
