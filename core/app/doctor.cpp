// `adit doctor` prints what a bug report needs. It names no wallet, login, secret or host name of the rig.
#include "app/checkup.hpp"
#include "app/commands.hpp"
#include "app/json.hpp"
#include "app/settings.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "os/computer.hpp"
#include "os/kernel.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace adit::app {
namespace {

using enum Finding::Level;

std::string work_of(const Hardware& hardware, const rig_file::Settings& settings) {
    std::set<std::string> groups;
    const auto add = [&](const auto& miner) {
        std::vector<std::string> names;
        names.reserve(miner.pools.size());
        for (const pools::PoolSettings& pool : miner.pools) {
            names.push_back(pools::display_name(pool.url));
        }
        groups.insert(fmt::format("{} for {}", miner.algorithm ? miner.algorithm->name() : "no algorithm",
                                  names.empty() ? "no pool" : joined(names)));
    };
    for (const devices::Card& card : hardware.cards) {
        if (card.mines()) {
            add(card);
        }
    }
    if (groups.empty()) {
        add(settings);
    }
    return joined({groups.begin(), groups.end()}, "; ");
}

/// A mistake in the rig file is one finding, and the machine is then checked without the file.
std::vector<Finding> examine(Flags flags) {
    std::vector<Finding> findings;
    rig_file::Settings settings;
    std::optional<Hardware> hardware;
    if (!flags.rig_file.empty()) {
        try {
            settings = load_settings_with_pools(flags);
            hardware = find_hardware(settings, flags);
            findings.push_back({ok, "rig file", work_of(*hardware, settings)});
        } catch (const rig_file::Error& mistake) {
            findings.push_back(
                {problem, "rig file", mistake.what(), "mend it, or let `adit init` write a new one"});
            flags.rig_file.clear();
        }
    }
    if (!hardware) {
        settings = load_settings(flags);
        hardware = find_hardware(settings, flags);
    }
    std::ranges::move(check_up(settings, *hardware), std::back_inserter(findings));
    return findings;
}

}  // namespace

int doctor(const Flags& flags) {
    const std::vector<Finding> findings = examine(flags);
    const std::vector<TableRow> facts{
        {"adit", ADIT_VERSION},
        {"system", os::system_name()},
        {"processor", fmt::format("{}, {} threads", os::processor_name(), os::usable_threads())},
        {"memory", bytes_text(os::total_memory())}};
    json::object results;
    for (const TableRow& fact : facts) {
        results[fact.front()] = printable(fact.back());
    }
    json::array entries;
    std::vector<TableRow> rows;
    for (const Finding& finding : findings) {
        constexpr std::array names{"ok", "warning", "problem"};
        const char* level = names.at(static_cast<std::size_t>(finding.level));
        entries.push_back(
            json::object{{"level", level},
                         {"subject", finding.subject},
                         {"text", printable(finding.text)},
                         {"remedy", finding.remedy.empty() ? nullptr : json::value(finding.remedy)}});
        rows.push_back({level, finding.subject, finding.text});
        if (!finding.remedy.empty()) {
            rows.push_back({"", "", "To do: " + finding.remedy + "."});
        }
    }
    results["findings"] = entries;
    const auto problems = std::ranges::count(findings, problem, &Finding::level);
    const auto warnings = std::ranges::count(findings, warning, &Finding::level);
    print_results(flags.json, results,
                  fmt::format("{}\n{}\nProblems: {}. Warnings: {}.{}\nThis text holds no wallet or password, "
                              "so it can go into a bug report.\n",
                              table_text(facts), table_text(rows), problems, warnings,
                              flags.rig_file.empty() ? " To check a rig file too, add -c." : ""));
    return problems > 0 ? exit_failure : exit_success;
}

}  // namespace adit::app
