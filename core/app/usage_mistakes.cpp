#include "app/usage_mistakes.hpp"

#include "app/foreign_flags.hpp"
#include "base/text.hpp"
#include "rig_file/nearest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace adit::app {
namespace {

/// Returns as much of an argument as can be the name of an option or a command.
std::string name_in(const std::string& argument) {
    const auto in_name = [](char c) { return is_alphanumeric(c) || c == '-' || c == '_'; };
    const std::string name(argument.begin(), std::ranges::find_if_not(argument, in_name));
    return name.starts_with('-') && !name.starts_with("--") ? name.substr(0, 2) : name;
}

std::string suggestion(const std::string& name, const std::vector<std::string>& names) {
    const std::string meant = rig_file::nearest(name, names);
    return meant.empty() ? " (see --help)" : fmt::format("; did you mean {}?", meant);
}

std::string describe_first(const std::string& argument, const Usage& usage) {
    const std::string name = name_in(argument);
    const auto place = std::ranges::find(usage.arguments, argument) - usage.arguments.begin() + 1;
    if (argument.starts_with('-')) {
        return fmt::format("the option {} was not expected{}", name,
                           suggestion(name.starts_with("--") ? name : "", usage.options));
    }
    if (place == 1 && name == argument) {
        return fmt::format("the command \"{}\" was not expected{}", name, suggestion(name, usage.commands));
    }
    if (std::ranges::count(usage.commands, argument) > 0) {
        return fmt::format("the command comes before its flags: adit {} ...", argument);
    }
    return fmt::format("argument {} was not expected{}", place,
                       looks_like_url(argument) ? fmt::format(": {}", where_urls_go) : " (see --help)");
}

}  // namespace

bool looks_like_url(std::string_view text) {
    const std::size_t at = text.rfind('@');
    return text.find("://") != std::string_view::npos ||
           (at != std::string_view::npos && text.find(':') < at && !text.starts_with('/'));
}

std::vector<std::string> describe_unexpected(const Usage& usage) {
    std::vector<std::pair<std::string_view, std::vector<std::string>>> flags_by_advice;
    std::vector<std::string> lines;
    for (const std::string& argument : usage.unexpected) {
        const std::string name = name_in(argument);
        if (const auto advice = usage.is_mining ? advice_for_flag(name) : std::nullopt) {
            auto same =
                std::ranges::find(flags_by_advice, *advice, [](const auto& one) { return one.first; });
            if (same == flags_by_advice.end()) {
                same = flags_by_advice.insert(same, {*advice, {}});
            }
            if (std::ranges::count(same->second, name) == 0) {
                same->second.push_back(name);
            }
        } else if (argument != "--" && lines.empty() && flags_by_advice.empty()) {
            lines.push_back(describe_first(argument, usage));
        }
    }
    for (const auto& [advice, names] : flags_by_advice) {
        lines.push_back(fmt::format("{}: {}", joined(names), advice));
    }
    if (lines.empty()) {
        lines.emplace_back("an argument was not expected (see --help)");
    }
    return lines;
}

}  // namespace adit::app
