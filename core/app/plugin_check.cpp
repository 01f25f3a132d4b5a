#include "app/commands.hpp"
#include "app/json.hpp"
#include "app/settings.hpp"
#include "base/text.hpp"
#include "check/runner.hpp"
#include "devices/cards.hpp"
#include "devices/plugin_files.hpp"
#include "devices/rule_check.hpp"

#include <algorithm>
#include <set>

namespace adit::app {
namespace {

using check::Result;
using check::Verdict;

constexpr std::array verdict_names{"passed", "skipped", "failed"};

bool matches(const std::string& pattern, const check::Case& tested) {
    return !pattern.empty() && rig_file::matches({.name = pattern}, {.name = tested.name});
}

std::vector<check::Case> chosen_cases(const Flags& flags) {
    std::vector<check::Case> cases = check::all_cases();
    for (const auto* patterns : {&flags.cases, &flags.skipped_cases}) {
        for (const std::string& pattern : *patterns) {
            if (std::ranges::none_of(cases, std::bind_front(matches, pattern))) {
                throw rig_file::Error(
                    fmt::format("no case matches \"{}\"; --case '*' runs them all", pattern));
            }
        }
    }
    std::erase_if(cases, [&](const check::Case& tested) {
        const auto names_it = [&](const std::string& pattern) { return matches(pattern, tested); };
        return (flags.cases.empty() ? tested.is_on_request : std::ranges::none_of(flags.cases, names_it)) ||
               std::ranges::any_of(flags.skipped_cases, names_it);
    });
    if (cases.empty()) {
        throw rig_file::Error("--skip leaves no case");
    }
    return cases;
}

/// Lists the plugin's devices with the options that the flags and the rig file give them, whatever they would
/// mine.
std::vector<devices::Card> cards_of(const check::Listing& listing, Flags flags) {
    flags.backend = listing.plugin.name;
    rig_file::Settings settings = load_offline_settings(flags);
    settings.algorithm.reset();
    const std::vector<devices::Plugin> plugins{{flags.plugin_file, listing.plugin, listing.devices}};
    // The file's rules may be about other plugins.
    devices::check_rules({settings.devices.back()}, plugins);
    return devices::plan_cards(plugins, settings);
}

/// Prints each result as it comes, or all of them at the end as JSON.
class Report {
public:
    explicit Report(bool as_json) : as_json_(as_json) {}

    void say(const std::string& line) const {
        if (!as_json_) {
            fmt::print("{}\n", printable(line));
            std::fflush(stdout);
        }
    }

    void add(const Result& result, const worker::DeviceInfo* device) {
        const auto verdict = static_cast<std::size_t>(result.verdict);
        const bool failed = result.verdict == Verdict::failed;
        ++counts_.at(verdict);
        tested_a_device_ = tested_a_device_ || (device != nullptr && result.verdict != Verdict::skipped);
        cases_.push_back(
            json::object{{"name", result.name},
                         {"device", device != nullptr ? json::value(printable(device->id)) : nullptr},
                         {"result", verdict_names.at(verdict)},
                         {"rule", result.rule},
                         {"finding", printable(result.finding)},
                         {"seconds", result.seconds}});
        say(fmt::format(
            "  {:8}{:25}{}", failed ? "FAILED" : verdict_names.at(verdict), result.name,
            result.verdict == Verdict::skipped ? result.finding : fmt::format("{:.1f} s", result.seconds)));
        if (failed) {
            say("          rule:  " + result.rule);
            say("          found: " + result.finding);
        }
    }

    bool has_failed() const { return counts_.at(static_cast<std::size_t>(Verdict::failed)) > 0; }

    /// Returns the exit code.
    int finish(const std::string& file, const worker::PluginInfo& plugin,
               const std::vector<std::string>& untested) {
        const auto [passed, skipped, failed] = counts_;
        const bool conforms = failed == 0 && tested_a_device_;
        json::array reasons;
        for (const std::string& reason : untested) {
            say("Not tested: " + reason);
            reasons.emplace_back(printable(reason));
        }
        say(failed == 0 && !tested_a_device_
                ? "Check failed: no device could be tested."
                : fmt::format("Check {}: {} passed, {} skipped, {} failed.", conforms ? "passed" : "failed",
                              passed, skipped, failed));
        print_results(as_json_,
                      {{"name", plugin.name},
                       {"version", printable(plugin.version)},
                       {"path", printable(file)},
                       {"passed", conforms},
                       {"cases", cases_},
                       {"not_tested", reasons}},
                      "");
        return conforms ? exit_success : exit_failure;
    }

private:
    bool as_json_;
    json::array cases_;
    std::array<int, verdict_names.size()> counts_{};
    bool tested_a_device_ = false;
};

/// Returns whether it got through all cases.
bool check_device(const check::Runner& runner, const devices::Route& route,
                  const std::vector<check::Case>& cases, Report& report) {
    check::Options options;
    for (const worker::Option& option : route.open.options) {
        options[option.name] = option.value;
    }
    for (const check::Case& tested : cases) {
        const Result result = runner.run(tested, route.device, options);
        report.add(result, &route.device);
        if (result.ends_the_run && &tested != &cases.back()) {
            return false;
        }
    }
    return true;
}

}  // namespace

int plugin_check(const Flags& flags) {
    const std::vector<check::Case> cases = chosen_cases(flags);
    load_settings(flags);  // This reports mistakes, and sets the log level.
    if (std::error_code failure; !std::filesystem::is_regular_file(flags.plugin_file, failure)) {
        throw rig_file::Error(
            fmt::format("{}: {}", flags.plugin_file, failure ? failure.message() : "not a file"));
    }
    if (const std::string refusal = devices::why_refused(flags.plugin_file); !refusal.empty()) {
        throw std::runtime_error(fmt::format("{}: {}", flags.plugin_file, refusal));
    }

    const check::Runner runner(
        flags.plugin_file,
        flags.in_process ? std::nullopt : std::optional(std::chrono::seconds(flags.deadline_seconds)));
    const check::Listing listing = runner.list();
    const bool loaded = listing.result.verdict == Verdict::passed;
    const auto cards = loaded ? cards_of(listing, flags) : std::vector<devices::Card>{};
    Report report(flags.json);
    report.say(loaded ? listing.plugin.name + " " + listing.plugin.version : flags.plugin_file);
    report.add(listing.result, nullptr);

    std::vector<std::string> untested;
    if (loaded && cards.empty()) {
        untested.push_back(listing.result.finding.empty() ? "the plugin sees no device"
                                                          : listing.result.finding);
    }
    std::set<std::string> models;
    for (const devices::Card& card : cards) {
        const std::string model = fmt::format("{} ({})", card.device.name, card.device.kernel);
        if (card.routes.empty()) {
            untested.push_back(
                fmt::format("{}, {}: {}", card.label, card.device.name, joined(card.passed_over)));
        } else if (flags.in_process && report.has_failed()) {
            untested.push_back(card.label + ", since the plugin has failed in this process");
        } else if (!models.insert(model).second) {
            untested.push_back(card.label + ", which is another " + card.device.name);
        } else {
            report.say(card.label + "  " + model);
            if (!check_device(runner, card.routes.front(), cases, report)) {
                untested.push_back("the remaining cases on " + card.label);
            }
        }
    }
    return report.finish(flags.plugin_file, listing.plugin, untested);
}

}  // namespace adit::app
