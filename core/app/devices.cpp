#include "app/card_ranges.hpp"
#include "app/commands.hpp"
#include "app/dag_fit.hpp"
#include "app/hardware.hpp"
#include "app/json.hpp"
#include "app/settings.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

namespace adit::app {
namespace {

using devices::Card;
using devices::Plugin;

std::string reason_of(const Card& card) {
    if (card.device.is_integrated && !card.wanted) {
        return "an integrated GPU mines only when asked for";
    }
    if (card.routes.empty()) {
        return card.unserved ? "no plugin can serve it" : "the rules leave it out";
    }
    if (!card.wanted) {
        return "a CPU mines only when asked for";
    }
    if (card.routes.size() > 1 && card.routes[1].device.priority == card.device.priority) {
        return fmt::format("it has the same priority as {}, and its file comes first",
                           card.routes[1].backend);
    }
    return card.choice_reason;
}

std::vector<std::string> fallbacks_of(const Card& card) {
    std::vector<std::string> names;
    for (std::size_t i = 1; i < card.routes.size(); ++i) {
        names.push_back(card.routes[i].backend);
    }
    return names;
}

std::vector<std::string> pools_of(const Card& card) {
    std::vector<std::string> names;
    if (card.mines()) {
        for (const pools::PoolSettings& pool : card.pools) {
            names.push_back(pools::display_name(pool.url));
        }
    }
    return names;
}

json::object fields_of(const Card& card, const std::vector<DagFit>& fits, const CardRanges& ranges) {
    json::array dags;
    for (const DagFit& fit : fits) {
        dags.push_back(fit.fields());
    }
    const worker::DeviceInfo& device = card.device;
    const bool served = !card.routes.empty();
    return {{"label", card.label},
            {"name", device.name},
            {"kind", device.is_cpu ? "cpu" : "gpu"},
            {"integrated", device.is_integrated},
            {"vendor", device.vendor},
            {"pci", device.pci},
            {"uuid", device.uuid},
            {"memory_bytes", device.memory_bytes},
            {"compute_units", device.compute_units},
            {"mines", card.mines()},
            {"algorithm", card.mines() && card.algorithm ? json::value(card.algorithm->name()) : nullptr},
            {"pools", json_texts(pools_of(card))},
            {"backend", served ? json::value(card.routes.front().backend) : nullptr},
            {"kernel", served ? json::value(device.kernel) : nullptr},
            {"priority", served ? json::value(device.priority) : nullptr},
            {"reason", reason_of(card)},
            {"fallbacks", json_texts(fallbacks_of(card))},
            {"passed_over", json_texts(card.passed_over)},
            {"dags", dags},
            {"control", ranges.fields}};
}

std::string text_of(const Card& card, const std::vector<DagFit>& fits, const CardRanges& ranges) {
    const worker::DeviceInfo& device = card.device;
    std::vector<TableRow> rows{
        {"  hardware", fmt::format("{}, {}, {} compute units", device.vendor, bytes_text(device.memory_bytes),
                                   device.compute_units)},
        {"  pci", device.pci},
        {"  uuid", device.uuid}};
    if (!card.routes.empty()) {
        rows.push_back({"  plugin", fmt::format("{} ({}), priority {}", card.routes.front().backend,
                                                device.kernel, device.priority)});
    }
    rows.push_back({card.mines() ? "  because" : "  not mining", reason_of(card)});
    rows.push_back({"  fallback", joined(fallbacks_of(card))});
    for (const std::string& why : card.passed_over) {
        rows.push_back({"  passed over", why});
    }
    if (card.mines() && card.algorithm) {
        rows.push_back({"  algorithm", std::string(card.algorithm->name())});
    }
    rows.push_back({"  pool", joined(pools_of(card), ", then ")});
    for (const DagFit& fit : fits) {
        rows.push_back({fmt::format("  {} DAG", fit.coin), fit.text()});
    }
    rows.insert(rows.end(), ranges.rows.begin(), ranges.rows.end());
    std::erase_if(rows, [](const TableRow& row) { return row.back().empty(); });
    return fmt::format("{}  {}\n{}\n", card.label, device.name, table_text(rows));
}

}  // namespace

int devices(const Flags& flags) {
    const Hardware hardware = find_hardware(load_settings(flags), flags);
    const auto coin = coin_of(flags);
    json::array cards;
    std::string text = hardware.cards.empty() ? "No devices.\n" : "";
    for (const Card& card : hardware.cards) {
        std::vector<DagFit> fits = dag_fits(card, hardware.plugins);
        if (coin && coin->algorithm == card.algorithm) {
            std::erase_if(fits, [&](const DagFit& fit) { return fit.coin != coin->chain->coin; });
        }
        const CardRanges ranges = read_ranges(card);
        cards.push_back(fields_of(card, fits, ranges));
        text += text_of(card, fits, ranges);
    }
    text += note_on_dag_fits(hardware.cards);
    json::array unusable;
    for (const Plugin& plugin : hardware.plugins) {
        if (!plugin.problem.empty()) {
            const std::string path = printable(plugin.path.string());
            unusable.push_back(
                json::object{{"name", plugin.info.name}, {"path", path}, {"reason", plugin.problem}});
            text += fmt::format("Plugin {} is unusable: {}\n", plugin.loaded() ? plugin.info.name : path,
                                plugin.problem);
        }
    }
    print_results(flags.json, {{"devices", cards}, {"unusable_plugins", unusable}}, text);
    return exit_success;
}

}  // namespace adit::app
