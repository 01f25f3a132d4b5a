#include "devices/cards.hpp"

#include "base/log.hpp"
#include "devices/folders.hpp"
#include "devices/rule_check.hpp"
#include "os/paths.hpp"

#include <algorithm>

namespace adit::devices {
namespace {

/// A card as one plugin sees it.
struct Sighting {
    const Plugin* plugin;
    const worker::DeviceInfo* device;
};

using Sightings = std::vector<Sighting>;

bool is_same_card(const worker::DeviceInfo& a, const worker::DeviceInfo& b) {
    return (!a.pci.empty() && a.pci == b.pci) || (!a.uuid.empty() && a.uuid == b.uuid);
}

/// Each card's sightings, by falling priority.
std::vector<Sightings> merge(const std::vector<Plugin>& plugins) {
    std::vector<Sightings> cards;
    for (const Plugin& plugin : plugins) {
        for (const worker::DeviceInfo& device : plugin.devices) {
            // One plugin may know only the address and another only the UUID, so a third can join two cards.
            const auto same = std::ranges::stable_partition(cards, [&](const Sightings& card) {
                return std::ranges::none_of(
                    card, [&](Sighting seen) { return is_same_card(*seen.device, device); });
            });
            Sightings joined;
            for (const Sightings& card : same) {
                joined.insert(joined.end(), card.begin(), card.end());
            }
            joined.push_back({&plugin, &device});
            std::ranges::stable_sort(joined, std::greater(),
                                     [](Sighting seen) { return seen.device->priority; });
            cards.erase(same.begin(), same.end());
            cards.push_back(std::move(joined));
        }
    }
    std::ranges::stable_sort(cards, {}, [](const Sightings& card) {
        const worker::DeviceInfo& device = *card.front().device;
        return std::tuple(device.is_cpu, device.pci, -std::int64_t{device.priority});
    });
    return cards;
}

/// Plugins name one card differently, so any of its descriptions can match.
bool applies(const rig_file::DeviceRule& rule, const Sightings& card, const Plugin& plugin) {
    return std::ranges::any_of(card, [&](Sighting seen) {
        const worker::DeviceInfo& device = *seen.device;
        return rig_file::matches(rule.match,
                                 {device.vendor, device.name, device.pci, device.uuid, plugin.info.name});
    });
}

/// A rule about AMD cards on OpenCL must not start an AMD processor, so naming the plugin is not always
/// enough.
bool asks_for_cpu(const rig_file::DeviceRule& rule, const Plugin& plugin) {
    const rig_file::DeviceTraits& match = rule.match;
    const bool names_plugin = is_named(plugin.info.name, rule.backend ? rule.backend->value : match.backend);
    const bool matches_all =
        match.vendor.empty() && match.name.empty() && match.pci.empty() && match.uuid.empty();
    const bool sees_no_gpu = std::ranges::all_of(plugin.devices, &worker::DeviceInfo::is_cpu);
    return names_plugin && (rule.enabled.value_or(false) || (matches_all && sees_no_gpu));
}

/// What the rules say of one sighting, later rules overriding earlier ones.
struct Ruling {
    std::string disabled_at;
    std::optional<rig_file::Setting> backend;
    std::vector<worker::Option> options;
    bool cpu_asked_for = false;
    std::optional<algorithms::Algorithm> algorithm;
    std::vector<pools::PoolSettings> pools;

    void apply(const rig_file::DeviceRule& rule, const Plugin& plugin) {
        if (rule.enabled) {
            disabled_at = *rule.enabled ? "" : rule.origin;
        }
        backend = rule.backend ? rule.backend : backend;
        algorithm = rule.algorithm ? rule.algorithm : algorithm;
        pools = rule.pools.empty() ? pools : rule.pools;
        cpu_asked_for = cpu_asked_for || asks_for_cpu(rule, plugin);
        for (const rig_file::Setting& setting : rule.options) {
            if (const auto option = option_for(plugin.info, setting)) {
                std::erase_if(options,
                              [&](const worker::Option& earlier) { return earlier.name == option->name; });
                options.push_back(*option);
            }
        }
    }

    std::string refusal(const Plugin& plugin) const {
        if (!disabled_at.empty()) {
            return "disabled by " + disabled_at;
        }
        if (backend && !is_named(plugin.info.name, backend->value)) {
            return fmt::format("{} asks for {}", backend->origin, backend->value);
        }
        return {};
    }
};

Ruling rule_on(const Sightings& card, const Plugin& plugin, const rig_file::Settings& rig) {
    Ruling ruling{.algorithm = rig.algorithm, .pools = rig.pools};
    for (const rig_file::DeviceRule& rule : rig.devices) {
        if (applies(rule, card, plugin)) {
            ruling.apply(rule, plugin);
        }
    }
    return ruling;
}

std::string what_is_missing(Sighting seen, const Ruling& ruling) {
    const auto& known = seen.plugin->info.algorithms;
    if (ruling.algorithm &&
        std::ranges::find(known, ruling.algorithm->hash_function().name()) == known.end()) {
        return fmt::format("it lacks {}", ruling.algorithm->name());
    }
    // Options can bring a kernel that the plugin lacks, so one that is asked for with any gets to try.
    return ruling.backend && !ruling.options.empty() ? "" : seen.device->problem;
}

std::string choice_reason(const Card& card, const Ruling& ruling, std::size_t sightings) {
    if (ruling.backend) {
        return "asked for by " + ruling.backend->origin;
    }
    if (sightings == 1) {
        return "no other plugin sees it";
    }
    return card.passed_over.empty() ? "it has the highest priority"
                                    : "the plugins before it were passed over";
}

Card plan_card(const Sightings& sightings, const rig_file::Settings& rig) {
    Card card{.device = *sightings.front().device};
    for (const Sighting& seen : sightings) {
        const Plugin& plugin = *seen.plugin;
        const Ruling ruling = rule_on(sightings, plugin, rig);
        std::string why_not = ruling.refusal(plugin);
        if (why_not.empty()) {
            why_not = what_is_missing(seen, ruling);
            card.unserved = card.routes.empty() && !why_not.empty();
        }
        if (!why_not.empty()) {
            card.passed_over.push_back(fmt::format("{}: {}", plugin.info.name, why_not));
            continue;
        }
        if (card.routes.empty()) {
            card.device = *seen.device;
            card.choice_reason = choice_reason(card, ruling, sightings.size());
            card.wanted = !card.device.is_cpu || ruling.cpu_asked_for;
            card.algorithm = ruling.algorithm;
            card.pools = ruling.pools;
        }
        card.routes.push_back({plugin.info.name,
                               *seen.device,
                               {plugin.path, os::cache_folder(), seen.device->id, ruling.options},
                               plugin.held_file,
                               plugin.absent_ids.contains(seen.device->id)});
    }
    for (const Sighting& seen : sightings) {
        card.device.pci = card.device.pci.empty() ? seen.device->pci : card.device.pci;
    }
    return card;
}

std::vector<std::string> identities_of(const Sightings& card) {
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
    for (const Sightings& sightings : merge(plugins)) {
        Card& card = cards.emplace_back(plan_card(sightings, rig));
        card.label = labels.label_of(identities_of(sightings), card.device.is_cpu);
    }
    return cards;
}

std::vector<Card> plan_cards(const std::vector<Plugin>& plugins, const rig_file::Settings& rig) {
    CardLabels labels;
    return plan_cards(plugins, rig, labels);
}

std::vector<Card> plan_missing_cards(const std::vector<Card>& known, const rig_file::Settings& rig,
                                     CardLabels& labels) {
    std::map<std::string, Ruling> by_address;
    for (const rig_file::DeviceRule& rule : rig.devices) {
        const std::string& named = rule.match.pci;
        const auto is_there = [&](const Card& card) {
            return rig_file::matches({.pci = named}, {.pci = card.device.pci});
        };
        if (!named.empty() && named.find_first_of("*?") == std::string::npos &&
            std::ranges::none_of(known, is_there)) {
            by_address.try_emplace(named, Ruling{.algorithm = rig.algorithm, .pools = rig.pools});
        }
        // Only its address is known, so no rule counts that asks for more without naming that.
        for (auto& [address, ruling] : by_address) {
            if (named == address || rig_file::matches(rule.match, {.pci = address})) {
                ruling.apply(rule, {});
            }
        }
    }
    std::vector<Card> missing;
    for (const auto& [address, ruling] : by_address) {
        if (ruling.disabled_at.empty()) {
            missing.push_back({.label = labels.label_of({address}, false),
                               .device = {.name = "unknown card", .pci = address},
                               .algorithm = ruling.algorithm,
                               .pools = ruling.pools});
        }
    }
    return missing;
}

bool matches_any_device(const rig_file::DeviceRule& rule, const std::vector<Plugin>& plugins) {
    return std::ranges::any_of(merge(plugins), [&](const Sightings& card) {
        return std::ranges::any_of(card, [&](Sighting seen) { return applies(rule, card, *seen.plugin); });
    });
}

}  // namespace adit::devices
