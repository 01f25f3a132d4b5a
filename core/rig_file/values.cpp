#include "rig_file/values.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"
#include "net/host.hpp"
#include "rig_file/algorithm_names.hpp"
#include "rig_file/nearest.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <fstream>
#include <span>

namespace adit::rig_file {

YAML::Node text_node(const std::string& text) {
    return text.empty() ? YAML::Node() : YAML::Node(boost::replace_all_copy(text, "${", "$${"));
}

namespace values {
namespace {

using std::chrono::milliseconds;

const std::string mask = "********";

/// Makes a type that takes one of some words. A value with several words is shown as the first of them.
template <class T>
ValueType<T> choice(const std::vector<std::pair<std::string, T>>& choices) {
    using Choice = std::pair<std::string, T>;
    const auto read = [choices](const Field& field) {
        const std::string word = lower_case(field.text());
        if (const auto found = std::ranges::find(choices, word, &Choice::first); found != choices.end()) {
            return found->second;
        }
        std::vector<std::string> names;
        names.reserve(choices.size());
        for (const auto& [name, value] : choices) {
            names.push_back(name);
        }
        const std::string meant = nearest(word, names);
        field.fail(quoted_word(word) + " is not one of " + joined(names) + "; " +
                   (meant.empty() ? "write one of those" : "did you mean '" + meant + "'?"));
    };
    return {read, [choices](T value) {
                return text_node(std::ranges::find(choices, value, &Choice::second)->first);
            }};
}

struct Unit {
    std::string_view name;
    std::uint64_t factor = 1;
};

// A value is shown in the first unit that divides it.
constexpr auto time_units = std::to_array<Unit>(
    {{"h", 3'600'000}, {"m", 60'000}, {"s", 1000}, {"ms"}, {"min", 60'000}, {"sec", 1000}});
constexpr auto size_units = std::to_array<Unit>({{"GiB", 1U << 30U},
                                                 {"MiB", 1U << 20U},
                                                 {"GB", 1'000'000'000},
                                                 {"MB", 1'000'000},
                                                 {"KiB", 1U << 10U},
                                                 {"kB", 1000},
                                                 {"B"},
                                                 {"G", 1U << 30U},
                                                 {"M", 1U << 20U},
                                                 {"K", 1U << 10U}});
constexpr auto temperature_units = std::to_array<Unit>({{""}, {"C"}, {"\u00b0C"}});

double parse_quantity(std::string_view typed, std::span<const Unit> units, const std::string& expected) {
    const std::string text = lower_case(typed);
    double number = 0;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
    const auto unit =
        std::ranges::find(units, trimmed(parsed.ptr), [](const Unit& each) { return lower_case(each.name); });
    if (parsed.ec != std::errc() || unit == units.end() || std::isnan(number)) {
        throw Error("expected " + expected);
    }
    return number * static_cast<double>(unit->factor);
}

double read_quantity(const Field& field, std::span<const Unit> units, const std::string& expected) {
    return parsed(field, [&](std::string_view text) { return parse_quantity(text, units, expected); });
}

std::string with_unit(std::uint64_t value, std::span<const Unit> units) {
    const auto unit = std::ranges::find_if(units, [&](const Unit& each) { return value % each.factor == 0; });
    return value == 0 ? "0" : std::to_string(value / unit->factor) + std::string(unit->name);
}

milliseconds read_duration(const Field& field) {
    return parsed(field, parse_duration);
}

YAML::Node show_duration(milliseconds time) {
    return text_node(time.count() == 0 ? "never"
                                       : with_unit(static_cast<std::uint64_t>(time.count()), time_units));
}

std::filesystem::path read_path(const Field& field) {
    const std::string text = field.text();
    if (text.starts_with('~')) {
        field.fail("~ is the shell's shorthand: write ${HOME}");
    }
    return (std::filesystem::absolute(field.file).parent_path() / text).lexically_normal();
}

}  // namespace

ValueType<std::string> text() {
    return {&Field::text, text_node};
}

ValueType<std::string> password() {
    return {&Field::exact_text,
            [](const std::string& secret) { return text_node(secret.empty() ? "" : mask); }};
}

ValueType<std::string> token() {
    const auto read = [](const Field& field) {
        constexpr std::size_t shortest = 16;
        std::string secret = field.text();
        if (secret.size() < shortest ||
            std::ranges::any_of(secret, [](char c) { return c <= ' ' || c > '~'; })) {
            field.fail("needs at least 16 ASCII characters and no spaces: `openssl rand -hex 16` makes one");
        }
        return secret;
    };
    return {read, password().show};
}

ValueType<bool> boolean() {
    return choice<bool>(
        {{"true", true}, {"false", false}, {"yes", true}, {"no", false}, {"on", true}, {"off", false}});
}

ValueType<algorithms::Algorithm> algorithm() {
    const auto read = [](const Field& field) {
        const auto found = find_algorithm(field.text());
        if (!found) {
            field.fail(algorithm_mistake(field.text()));
        }
        return *found;
    };
    return {read, [](algorithms::Algorithm value) { return text_node(std::string(value.name())); }};
}

ValueType<log::Level> log_level() {
    const auto named = [](log::Level level) { return std::pair(std::string(log::name_of(level)), level); };
    using enum log::Level;
    return choice<log::Level>({named(debug), named(info), named(warning), named(error)});
}

ValueType<bool> log_format() {
    return choice<bool>({{"text", false}, {"json", true}});
}

ValueType<std::uint64_t> whole_number(std::uint64_t least, std::uint64_t most) {
    const auto read = [=](const Field& field) {
        const auto number = parse_number<std::uint64_t>(field.text());
        if (!number || *number < least || *number > most) {
            field.fail(fmt::format("expected a whole number from {} to {}", least, most));
        }
        return *number;
    };
    return {read, [](std::uint64_t number) { return text_node(std::to_string(number)); }};
}

ValueType<std::uint64_t> size(std::uint64_t least_bytes) {
    const auto read = [=](const Field& field) {
        const double bytes =
            field.text() == "0"
                ? 0
                : read_quantity(field, size_units, "a number and a unit, such as 10MiB or 1.5GB");
        if (bytes < static_cast<double>(least_bytes) || bytes > 0x1p40) {
            field.fail("must be from " + with_unit(least_bytes, size_units) + " to 1024GiB");
        }
        return static_cast<std::uint64_t>(std::llround(bytes));
    };
    return {read, [](std::uint64_t bytes) { return text_node(with_unit(bytes, size_units)); }};
}

ValueType<double> celsius() {
    const auto read = [](const Field& field) {
        const double degrees = read_quantity(field, temperature_units, "degrees Celsius, such as 85");
        if (degrees < 0 || degrees > 125) {
            field.fail("must be from 0 to 125 degrees Celsius");
        }
        return degrees;
    };
    return {read, [](double degrees) { return text_node(fmt::format("{}", degrees)); }};
}

ValueType<milliseconds> duration() {
    return {read_duration, show_duration};
}

ValueType<milliseconds> duration_or_never() {
    return {[](const Field& field) {
                return lower_case(field.text()) == "never" ? milliseconds(0) : read_duration(field);
            },
            show_duration};
}

ValueType<std::filesystem::path> path() {
    return {read_path, [](const std::filesystem::path& value) { return text_node(value.string()); }};
}

ValueType<std::string> existing_file() {
    const auto read = [](const Field& field) {
        const std::filesystem::path file = read_path(field);
        std::error_code error;
        if (!std::filesystem::is_regular_file(file, error) || !std::ifstream(file)) {
            field.fail(file.string() + " is not a file that can be read");
        }
        return file.string();
    };
    return {read, text_node};
}

ValueType<std::vector<std::string>> command() {
    const auto read = [](const Field& field) {
        if (field.node.IsScalar() && field.text().find(' ') != std::string::npos) {
            field.fail("no shell runs it, so write it as a list: [program, argument, ...]");
        }
        std::vector<std::string> words;
        for (const Field& item : field.items()) {
            if (!words.empty()) {
                words.push_back(item.exact_text());
            } else if (item.text().find('/') != std::string::npos) {
                words.push_back(read_path(item).string());
            } else {
                words.push_back(item.text());
            }
        }
        return words;
    };
    const auto show = [](std::vector<std::string> words) {
        for (std::size_t i = 1; i < words.size(); ++i) {
            words[i] = mask;
        }
        return list_of(text()).show(words);
    };
    return {read, show};
}

ValueType<pools::PoolUrl> pool_url() {
    const auto read = [](const Field& field) {
        try {
            return pools::parse_pool_url(field.text());
        } catch (const pools::UrlError& error) {
            field.fail(error.what());
        }
    };
    const auto show = [](const pools::PoolUrl& url) {
        // The path of a hosted node is its access key.
        const bool has_key = url.protocol == pools::Protocol::getwork && url.path.size() > 1;
        return text_node(has_key ? display_name(url) + "/" + mask : without_login(url));
    };
    return {read, show};
}

ValueType<pools::PoolUrl> notify_url() {
    return {[](const Field& field) { return parsed(field, parse_notify_url); },
            [](const pools::PoolUrl& url) { return text_node(url.scheme + "://" + mask); }};
}

ValueType<NotifyFormat> notify_format() {
    const auto named = [](NotifyFormat format) { return std::pair(std::string(name_of(format)), format); };
    using enum NotifyFormat;
    return choice<NotifyFormat>({named(json), named(ntfy), named(discord), named(slack), named(telegram)});
}

ValueType<net::Socks5Proxy> proxy() {
    const auto read = [](const Field& field) {
        const std::string expected = "expected socks5://[user:password@]host:port";
        const std::string text = field.text();
        const std::size_t scheme_end = text.find("://");
        const std::string scheme = lower_case(text.substr(0, scheme_end));
        if (scheme_end == std::string::npos || (scheme != "socks5" && scheme != "socks5h")) {
            field.fail(expected);
        }
        pools::PoolUrl url;
        try {
            url = pools::parse_proxy_address(text.substr(scheme_end + 3));
        } catch (const pools::UrlError&) {
            field.fail(expected);
        }
        if (!url.path.empty()) {
            field.fail(expected);
        }
        // The address was parsed as a pool's, but here a dot in the user does not start a worker's name.
        const std::string user = pools::user_and_worker(url);
        constexpr std::size_t longest = 255;
        if (user.size() > longest || url.password.size() > longest) {
            field.fail("SOCKS5 allows a user and a password of at most 255 bytes each");
        }
        return net::Socks5Proxy{.host = url.host, .port = url.port, .user = user, .password = url.password};
    };
    const auto show = [](const net::Socks5Proxy& value) {
        const bool has_login = !value.user.empty() || !value.password.empty();
        return text_node("socks5://" + (has_login ? value.user + ":" + mask + "@" : "") +
                         net::authority(value.host, value.port));
    };
    return {read, show};
}

ValueType<std::string> host() {
    const auto read = [](const Field& field) {
        const auto name = pools::parse_host(field.text());
        if (!name) {
            field.fail("expected a host's name or address, without a scheme, port or wildcard");
        }
        return *name;
    };
    return {read, text_node};
}

ValueType<Endpoint> endpoint() {
    const auto read = [](const Field& field) { return parsed(field, parse_bind); };
    return {read, [](const Endpoint& value) { return text_node(net::authority(value.host, value.port)); }};
}

ValueType<Hash256> fingerprint() {
    const auto read = [](const Field& field) {
        std::string digits = lower_case(field.text());
        std::erase_if(digits, [](char c) { return c == ':' || c == ' '; });
        for (const std::string_view label : {"sha256", "fingerprint="}) {
            if (digits.starts_with(label)) {
                digits.erase(0, label.size());
            }
        }
        const auto hash = parse_hash(digits);
        if (!hash) {
            field.fail("expected the certificate's SHA-256: 64 hex digits, with or without colons");
        }
        return *hash;
    };
    return {read, [](const Hash256& hash) { return text_node(to_hex(hash)); }};
}

ValueType<std::string> pci_pattern() {
    const auto read = [](const Field& field) {
        std::string address = lower_case(field.text());
        if (address.find_first_of("*?") != std::string::npos) {
            return address;
        }
        const auto whole = parse_pci_address(address);
        if (!whole) {
            field.fail("expected a PCI address such as 0000:03:00.0");
        }
        return *whole;
    };
    return {read, text_node};
}

ValueType<Patterns> patterns(const ValueType<std::string>& pattern) {
    const auto read = [list = list_of(pattern)](const Field& field) {
        Patterns given;
        given.any_of = list.read(field);
        if (given.empty()) {
            field.fail("has no value; leave it out to match every card");
        }
        return given;
    };
    const auto show = [pattern](const Patterns& given) {
        return given.any_of.size() == 1 ? pattern.show(given.any_of.front())
                                        : list_of(pattern).show(given.any_of);
    };
    return {read, show};
}

ValueType<std::uint64_t> card_memory() {
    const auto read = [](const Field& field) {
        constexpr auto units = std::to_array<Unit>({{"GB"}, {"GiB"}, {"G"}});
        const std::string expected = "whole GB, as on the card's box, such as 8GB";
        const double size = read_quantity(field, units, expected);
        if (size < 1 || size > 1024 || size != std::floor(size)) {
            field.fail("expected " + expected);
        }
        return static_cast<std::uint64_t>(size);
    };
    return {read, [](std::uint64_t size) { return text_node(fmt::format("{}GB", size)); }};
}

ValueType<Setting> backend() {
    return {[](const Field& field) {
                return Setting{.key = "backend", .value = lower_case(field.text()), .origin = field.origin()};
            },
            [](const Setting& setting) { return text_node(setting.value); }};
}

ValueType<std::vector<Setting>> options() {
    const auto read = [](const Field& field) {
        const auto in_name = [](char c) { return is_alphanumeric(c) || c == '_' || c == '-' || c == '.'; };
        std::vector<Setting> settings;
        for (const Field& entry : field.entries()) {
            if (entry.key.empty() || !std::ranges::all_of(entry.key, in_name)) {
                field.fail_at(entry, quoted_word(entry.key) + " is no option's name: expected name: value");
            }
            settings.push_back(
                {.key = lower_case(entry.key), .value = entry.text(), .origin = entry.origin()});
        }
        return settings;
    };
    const auto show = [](const std::vector<Setting>& settings) {
        YAML::Node map;
        for (const Setting& setting : settings) {
            map[setting.key] = text_node(setting.value);
        }
        return map;
    };
    return {read, show};
}

ValueType<int> percent(int lowest) {
    const auto parse = [lowest](std::string_view text) { return parse_percent(text, lowest); };
    return {[parse](const Field& field) { return parsed(field, parse); },
            [](int value) { return text_node(fmt::format("{}%", value)); }};
}

ValueType<int> fan_target() {
    return {[](const Field& field) { return parsed(field, parse_fan_target); },
            [](int degrees) { return text_node(std::to_string(degrees)); }};
}

ValueType<Days> days() {
    return {[](const Field& field) { return parsed(field, parse_days); },
            [](const Days& value) { return text_node(describe(value)); }};
}

ValueType<Hours> hours() {
    return {[](const Field& field) { return parsed(field, parse_hours); },
            [](const Hours& value) { return text_node(describe(value)); }};
}

}  // namespace values

// A bare number is refused, because other miners read one as milliseconds, seconds or minutes, depending on
// the key.
std::chrono::milliseconds parse_duration(std::string_view text) {
    const double time = values::parse_quantity(text, values::time_units,
                                               "a number and a unit, such as 500ms, 1.5s, 3m or 1h");
    if (time < 10 || time > 24 * 3'600'000) {
        throw Error("must be from 10ms to 24h");
    }
    return std::chrono::milliseconds(std::llround(time));
}

}  // namespace adit::rig_file
