#include "app/commands.hpp"
#include "app/hardware.hpp"
#include "app/json.hpp"
#include "app/settings.hpp"
#include "console/text.hpp"

namespace adit::app {
namespace {

using supervisor::Plugin;

json::object fields_of(const Plugin& plugin) {
    json::array options;
    for (const worker::OptionInfo& option : plugin.info.options) {
        options.push_back(json::object{{"name", console::printable(option.name)},
                                       {"description", console::printable(option.description)}});
    }
    return {{"name", plugin.info.name},
            {"version", plugin.info.version},
            {"path", console::printable(plugin.path.string())},
            {"algorithms", json_texts(plugin.info.algorithms)},
            {"architectures", json_texts(plugin.info.architectures)},
            {"options", options}};
}

std::string text_of(const Plugin& plugin) {
    std::vector<console::Row> rows{{"  path", plugin.path},
                                   {"  algorithms", console::joined(plugin.info.algorithms)},
                                   {"  architectures", console::joined(plugin.info.architectures)}};
    for (const worker::OptionInfo& option : plugin.info.options) {
        rows.push_back({"  option " + option.name, option.description});
    }
    return fmt::format("{} {}\n{}\n", plugin.info.name, plugin.info.version, console::table(rows));
}

}  // namespace

int plugin_list(const Flags& flags) {
    rig::Rig rig = load_settings(flags);
    rig.devices.clear();  // this is how a user finds out why a rule fits no plugin
    json::array listed;
    std::string text;
    for (const Plugin& plugin : find_plugins(rig, {.devices = false})) {
        if (plugin.loaded()) {
            listed.push_back(fields_of(plugin));
            text += text_of(plugin);
        }
    }
    if (flags.json) {
        print_json({{"plugins", listed}});
    } else {
        fmt::print("{}", text.empty() ? "No plugins.\n" : text);
    }
    return exit_success;
}

}  // namespace adit::app
