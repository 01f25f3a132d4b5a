#include "devices/rule_check.hpp"

#include "base/text.hpp"
#include "rig_file/nearest.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace adit::devices {
namespace {

using worker::OptionInfo;

std::optional<std::string> accepted_value(const OptionInfo& option, const std::string& value) {
    if (option.is_integer) {
        const auto number = parse_number<std::int64_t>(value);
        const bool fits = number && *number >= option.minimum && *number <= option.maximum;
        return fits ? std::optional(std::to_string(*number)) : std::nullopt;
    }
    const auto choice = std::ranges::find_if(
        option.choices, [&](const auto& name) { return equals_ignoring_case(name, value); });
    if (choice != option.choices.end()) {
        return *choice;
    }
    return option.choices.empty() ? std::optional(value) : std::nullopt;
}

std::string what_it_takes(const OptionInfo& option) {
    return option.is_integer ? fmt::format("a whole number from {} to {}", option.minimum, option.maximum)
                             : "one of " + joined(option.choices);
}

void check_option(const rig_file::Setting& setting, const std::vector<const worker::PluginInfo*>& plugins) {
    std::vector<std::string> names;
    const OptionInfo* refusing = nullptr;
    for (const worker::PluginInfo* plugin : plugins) {
        if (option_for(*plugin, setting)) {
            return;
        }
        for (const OptionInfo& option : plugin->options) {
            names.push_back(option.name);
            refusing = equals_ignoring_case(option.name, setting.key) ? &option : refusing;
        }
    }
    if (refusing != nullptr) {
        throw rig_file::Error(fmt::format("{}: device option \"{}\" takes {}, not \"{}\"", setting.origin,
                                          refusing->name, what_it_takes(*refusing), setting.value));
    }
    const std::string meant = rig_file::nearest(setting.key, names);
    const std::string hint = names.empty()   ? "the backend has none"
                             : meant.empty() ? "`adit plugin list` shows each plugin's options"
                                             : fmt::format("the nearest is \"{}\"", meant);
    throw rig_file::Error(
        fmt::format("{}: unknown device option \"{}\"; {}", setting.origin, setting.key, hint));
}

rig_file::Error unknown_backend(const rig_file::Setting& backend, const std::vector<Plugin>& plugins) {
    std::vector<std::string> names;
    for (const Plugin& plugin : plugins) {
        if (plugin.loaded()) {
            names.push_back(plugin.info.name);
        }
    }
    const std::string meant = rig_file::nearest(backend.value, names);
    const std::string hint = names.empty() ? "no plugin is installed"
                             : meant.empty()
                                 ? "installed: " + joined(names)
                                 : fmt::format("the nearest is \"{}\" (installed: {})", meant, joined(names));
    return rig_file::Error{
        fmt::format("{}: unknown backend \"{}\"; {}", backend.origin, backend.value, hint)};
}

}  // namespace

void check_rules(const std::vector<rig_file::DeviceRule>& rules, const std::vector<Plugin>& plugins) {
    for (const rig_file::DeviceRule& rule : rules) {
        std::vector<const worker::PluginInfo*> concerned;
        for (const Plugin& plugin : plugins) {
            const bool is_concerned =
                rule.backend
                    ? equals_ignoring_case(plugin.info.name, rule.backend->value)
                    : rig_file::matches({.backend = rule.match.backend}, {.backend = plugin.info.name});
            if (plugin.loaded() && is_concerned) {
                concerned.push_back(&plugin.info);
            }
        }
        if (concerned.empty() && (rule.backend || !rule.match.backend.empty())) {
            throw unknown_backend(rule.backend.value_or(rig_file::Setting{
                                      "backend", joined(rule.match.backend.any_of), rule.origin}),
                                  plugins);
        }
        for (const rig_file::Setting& setting : rule.options) {
            check_option(setting, concerned);
        }
    }
}

std::optional<worker::Option> option_for(const worker::PluginInfo& plugin, const rig_file::Setting& setting) {
    for (const OptionInfo& option : plugin.options) {
        if (const auto value = accepted_value(option, setting.value);
            value && equals_ignoring_case(option.name, setting.key)) {
            return worker::Option{option.name, *value};
        }
    }
    return std::nullopt;
}

}  // namespace adit::devices
