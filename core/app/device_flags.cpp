#include "app/device_flags.hpp"

#include "base/text.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/split.hpp>

#include <algorithm>

namespace adit::app {
namespace {

using rig_file::DeviceRule;

DeviceRule plugin_rule_of(const Flags& flags) {
    DeviceRule rule{.origin = "the command line"};
    if (!flags.backend.empty()) {
        rule.backend = {"backend", flags.backend, "--backend"};
    }
    for (const std::string& option : flags.device_options) {
        const std::size_t equals = option.find('=');
        if (equals == std::string::npos) {
            throw rig_file::Error(fmt::format("--device-option: \"{}\" is not KEY=VALUE", option));
        }
        rule.options.push_back({option.substr(0, equals), option.substr(equals + 1), "--device-option"});
    }
    return rule;
}

DeviceRule rule_that_enables(const std::string& item) {
    DeviceRule rule{.origin = std::string(device_list_flag), .enabled = true};
    const bool is_label = item.starts_with("gpu") || item.starts_with("cpu");
    if (const auto number = parse_number<std::uint16_t>(is_label ? item.substr(3) : item)) {
        rule.only_label = fmt::format("{}{}", is_label ? item.substr(0, 3) : "gpu", *number);
    } else if (const auto address = rig_file::parse_pci_address(item)) {
        rule.match.pci = *address;
    } else if (item == "amd" || item == "nvidia" || item == "intel") {
        rule.match.vendor = item;
    } else {
        throw rig_file::Error(
            "-d takes the numbers or the PCI addresses that `adit devices` shows, as in -d 0,2 or -d "
            "03:00.0");
    }
    return rule;
}

/// Some miners count only the chosen cards in such a list, and a wrong guess would overclock the wrong card.
void refuse_unclear_lists(const Flags& flags, const std::vector<DeviceRule>& chosen) {
    bool are_the_first_cards = true;
    for (std::size_t gpu = 0; gpu < chosen.size(); ++gpu) {
        are_the_first_cards = are_the_first_cards && chosen[gpu].only_label == fmt::format("gpu{}", gpu);
    }
    for (const auto& [flag, list] : flags.controls) {
        const auto items = static_cast<std::size_t>(std::ranges::count(list, ',')) + 1;
        if (items > 1 && items == chosen.size() && !are_the_first_cards &&
            list.find_first_of("_*") == std::string::npos) {
            throw rig_file::Error(fmt::format(
                "{} is a list for gpu0, gpu1 and so on, whatever -d chooses: write _ for each card that is "
                "left out, or at the end if none is",
                flag));
        }
    }
}

}  // namespace

std::vector<DeviceRule> device_rules_of(const Flags& flags) {
    std::vector<DeviceRule> rules;
    if (flags.device_list && !equals_ignoring_case(*flags.device_list, "all")) {
        std::vector<std::string> items;
        boost::split(items, *flags.device_list, [](char c) { return c == ','; });
        for (const std::string& item : items) {
            rules.push_back(rule_that_enables(lower_case(trimmed(item))));
        }
        refuse_unclear_lists(flags, rules);
        rules.insert(rules.begin(), {.origin = std::string(device_list_flag), .enabled = false});
    }
    if (!flags.backend.empty() || !flags.device_options.empty()) {
        rules.push_back(plugin_rule_of(flags));
    }
    return rules;
}

}  // namespace adit::app
