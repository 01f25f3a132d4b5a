#include "app/control_flags.hpp"

#include "base/text.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/split.hpp>

#include <algorithm>
#include <regex>

namespace adit::app {
namespace {

using rig_file::Knob;

constexpr std::size_t longest_item = 64;

/// Reads t:CORE[MIN-MAX], and Rigel's t:[CORE;MEMORY][FIRST;MIN-MAX], whose first speed is not needed. A part
/// may be _, and the range may be left out.
rig_file::Fan fan_with_target(const std::string& text) {
    static const std::regex form(R"(t:(?:(\d+)|\[(\d+|_);(\d+|_)\])(?:\[(?:(?:\d+|_);)?(\d+|_)-(\d+|_)\])?)");
    std::smatch parts;
    if (text.size() > longest_item || !std::regex_match(text, parts, form)) {
        throw rig_file::Error("expected a target such as t:65, t:65[40-90] or t:[65;90][_;40-90]");
    }
    const auto read = [&](std::size_t part, const auto& parse) {
        return parts[part].matched && parts[part] != "_" ? std::optional(parse(parts[part].str()))
                                                         : std::nullopt;
    };
    const auto percent = [](const std::string& number) { return rig_file::parse_percent(number, 0); };
    const rig_file::Fan fan{read(parts[1].matched ? 1 : 2, rig_file::parse_fan_target),
                            read(3, rig_file::parse_fan_target), read(4, percent), read(5, percent)};
    if (const auto mistake = rig_file::fan_mistake(fan)) {
        throw rig_file::Error(*mistake);
    }
    return fan;
}

/// For a clock that is not to be locked, Rigel writes X and T-Rex writes 0.
bool skips_card(const ControlFlag& flag, const std::string& text) {
    const bool is_clock = flag.knob == Knob::core_clock || flag.knob == Knob::memory_clock;
    return text == "_" || text == "*" || (is_clock && (text == "0" || equals_ignoring_case(text, "x")));
}

void read_item(const ControlFlag& flag, const std::string& text, rig_file::DeviceRule& rule) {
    if (!flag.knob) {
        rule.throttle_percent = rig_file::parse_percent(text, rig_file::lowest_throttle_percent);
    } else if (flag.knob == Knob::fan && equals_ignoring_case(text, "x")) {
        rule.control.read(Knob::fan, "auto");  // That is what Rigel means by it.
    } else if (flag.knob == Knob::fan && text.starts_with("tm:")) {
        // T-Rex writes a target for the memory as tm:MEMORY[MIN-MAX].
        const std::size_t range = std::min(text.find('['), text.size());
        rule.control.fan = fan_with_target("t:[_;" + text.substr(3, range - 3) + "]" + text.substr(range));
    } else if (flag.knob == Knob::fan && text.starts_with("t:")) {
        rule.control.fan = fan_with_target(text);
    } else {
        // Rigel and lolMiner both read a bare power limit as watts.
        const bool is_bare_power = flag.knob == Knob::power_limit && !text.empty() && is_digit(text.back());
        rule.control.read(*flag.knob, is_bare_power ? text + "W" : text);
    }
}

}  // namespace

std::vector<rig_file::DeviceRule> control_rules_of(const Flags& flags) {
    std::vector<rig_file::DeviceRule> rules;
    for (const ControlFlag& flag : control_flags) {
        const auto given = flags.controls.find(std::string(flag.name));
        if (given == flags.controls.end()) {
            continue;
        }
        std::vector<std::string> items;
        boost::split(items, given->second, [](char c) { return c == ','; });
        for (std::size_t gpu = 0; gpu < items.size(); ++gpu) {
            const std::string text(trimmed(items[gpu]));
            if (skips_card(flag, text)) {
                continue;
            }
            rig_file::DeviceRule rule{.origin = given->first,
                                      .only_label = items.size() > 1 ? fmt::format("gpu{}", gpu) : ""};
            try {
                read_item(flag, text, rule);
            } catch (const rig_file::Error& mistake) {
                throw rig_file::Error(fmt::format("{}{}{}: {}", flag.name, items.size() > 1 ? " for " : "",
                                                  rule.only_label, mistake.what()));
            }
            rules.push_back(std::move(rule));
        }
    }
    return rules;
}

}  // namespace adit::app
