#include "app/commands.hpp"
#include "app/hardware.hpp"
#include "app/json.hpp"
#include "app/settings.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

namespace adit::app {
namespace {

using devices::Plugin;

json::object fields_of(const Plugin& plugin) {
    json::array options;
    for (const worker::OptionInfo& option : plugin.info.options) {
        options.push_back(
            json::object{{"name", printable(option.name)}, {"description", printable(option.description)}});
    }
    return {{"name", plugin.info.name},
            {"version", plugin.info.version},
            {"path", printable(plugin.path.string())},
            {"algorithms", json_texts(plugin.info.algorithms)},
            {"architectures", json_texts(plugin.info.architectures)},
            {"options", options}};
}

std::string text_of(const Plugin& plugin) {
    std::vector<TableRow> rows{{"  path", plugin.path},
                               {"  algorithms", joined(plugin.info.algorithms)},
                               {"  architectures", joined(plugin.info.architectures)}};
    for (const worker::OptionInfo& option : plugin.info.options) {
        rows.push_back({"  option " + option.name, option.description});
    }
    return fmt::format("{} {}\n{}\n", plugin.info.name, plugin.info.version, table_text(rows));
}

}  // namespace

int plugin_list(const Flags& flags) {
    rig_file::Settings settings = load_settings(flags);
    // The rules are not checked, since this command is how a user finds out why one fits no plugin.
    settings.devices.clear();
    json::array listed;
    std::string text;
    for (const Plugin& plugin : find_plugins(settings, {.devices = false})) {
        if (plugin.loaded()) {
            listed.push_back(fields_of(plugin));
            text += text_of(plugin);
        }
    }
    print_results(flags.json, {{"plugins", listed}}, text.empty() ? "No plugins.\n" : text);
    return exit_success;
}

}  // namespace adit::app
