// Lists every key of the rig file, with the rules that tie one key to another.
#include "rig_file/rig_file.hpp"

#include "base/text.hpp"
#include "pools/wallet.hpp"
#include "rig_file/document.hpp"
#include "rig_file/key_hints.hpp"
#include "rig_file/values.hpp"

#include <algorithm>
#include <array>
#include <memory>

namespace adit::rig_file {
namespace {

using pools::PoolSettings;
using pools::PoolTimeouts;
using pools::PoolUrl;

/// One key of a map, which reads into a T and shows from it.
template <class T>
struct Key {
    std::string name;
    std::function<void(const Field&, T&)> read;
    std::function<YAML::Node(const T&)> show;
};

/// All the keys that a map may have. They are read in this order, whatever their order in the file.
template <class T>
using Section = std::vector<Key<T>>;

template <class T>
void read_section(const Section<T>& section, const Field& map, T& target) {
    std::vector<std::string> names(section.size());
    std::ranges::transform(section, names.begin(), &Key<T>::name);
    for (const Field& entry : map.entries()) {
        if (std::ranges::find(names, lower_case(entry.key)) == names.end()) {
            const std::string hint = hint_for_key(entry.key, names);
            map.fail_at(entry, "unknown key " + quoted_word(entry.key) + (hint.empty() ? "." : "; " + hint) +
                                   " The keys here are " + joined(names));
        }
    }
    for (const Key<T>& each : section) {
        if (const auto entry = map.find(each.name)) {
            each.read(*entry, target);
        }
    }
}

template <class T>
YAML::Node show_section(const Section<T>& section, const T& source) {
    YAML::Node map(YAML::NodeType::Map);
    for (const Key<T>& each : section) {
        if (const YAML::Node value = each.show(source); !value.IsNull()) {
            map.force_insert(each.name, value);
        }
    }
    map.SetStyle(map.size() == 0 ? YAML::EmitterStyle::Flow : YAML::EmitterStyle::Block);
    return map;
}

/// Makes a key that sets one member. Its copies share the type, or each level of nesting would multiply the
/// work of making the types.
template <class T, class Member>
Key<T> key(std::string name, Member T::* member, const ValueType<Member>& given) {
    const auto type = std::make_shared<const ValueType<Member>>(given);
    return {std::move(name), [=](const Field& field, T& target) { target.*member = type->read(field); },
            [=](const T& source) { return type->show(source.*member); }};
}

/// Makes the type of a map that fills a struct of its own.
template <class T>
ValueType<T> map_of(const Section<T>& section) {
    const auto read = [section](const Field& field) {
        T value;
        read_section(section, field, value);
        return value;
    };
    return {read, std::bind_front(show_section<T>, section)};
}

/// Makes a key whose map sets more members of the same struct.
template <class T>
Key<T> group(std::string name, const Section<T>& section) {
    return {std::move(name), std::bind_front(read_section<T>, section),
            std::bind_front(show_section<T>, section)};
}

/// Makes a key for a part of the login, which the URL may give instead.
Key<PoolSettings> login_key(std::string name, std::string PoolUrl::* part,
                            const ValueType<std::string>& type) {
    const auto read = [=](const Field& field, PoolSettings& pool) {
        std::string value = type.read(field);
        if (!(pool.url.*part).empty() && pool.url.*part != value) {
            field.fail("the url gives a different one: keep only one of the two");
        }
        pool.url.*part = std::move(value);
    };
    return {std::move(name), read, [=](const PoolSettings& pool) { return type.show(pool.url.*part); }};
}

bool lacks_user(const PoolUrl& url) {
    return url.user.empty() && url.protocol != pools::Protocol::getwork;
}

/// Only a written "" is an empty user. A variable that is empty is a mistake, as in any other value.
Key<PoolSettings> user_key() {
    const auto read = [](const Field& field) {
        return field.node.IsScalar() && field.node.Scalar().empty() ? "" : field.text();
    };
    Key<PoolSettings> user = login_key("user", &PoolUrl::user, {read, text_node});
    user.show = [](const PoolSettings& pool) {
        return lacks_user(pool.url) ? YAML::Node("") : text_node(pool.url.user);
    };
    return user;
}

void check_pool(const Field& field, const PoolSettings& pool) {
    if (pool.url.host.empty()) {
        field.fail("a pool needs a url");
    }
    if (pool.fingerprint && !pool.ca_file.empty()) {
        field.fail("give either ca_file or fingerprint, not both");
    }
    if (!pool.url.tls && (pool.fingerprint || !pool.ca_file.empty())) {
        field.fail("ca_file and fingerprint need a url with TLS, such as stratum+tls://");
    }
}

void check_login(const Field& pool, const PoolUrl& url) {
    const auto user = pool.find("user");
    if (const auto mistake = user ? pools::wallet_mistake(url) : login_mistake(url)) {
        user.value_or(pool).fail(*mistake);
    }
}

ValueType<PoolSettings> pool_type(bool in_use) {
    const auto timeouts = map_of<PoolTimeouts>({
        key("connect", &PoolTimeouts::connect, values::duration()),
        key("response", &PoolTimeouts::response, values::duration()),
        key("no_work", &PoolTimeouts::no_work, values::optional(values::duration())),
    });
    const auto map = map_of<PoolSettings>({
        key("url", &PoolSettings::url, values::pool_url()),
        user_key(),
        login_key("worker", &PoolUrl::worker, values::text()),
        login_key("password", &PoolUrl::password, values::password()),
        key("ca_file", &PoolSettings::ca_file, values::existing_file()),
        key("fingerprint", &PoolSettings::fingerprint, values::optional(values::fingerprint())),
        key("proxy", &PoolSettings::proxy, values::optional(values::proxy())),
        key("redirect_hosts", &PoolSettings::redirect_hosts, values::list_of(values::host())),
        key("timeouts", &PoolSettings::timeouts, timeouts),
        key("poll_interval", &PoolSettings::poll_interval, values::duration()),
        key("retry_delay", &PoolSettings::retry_delay, values::duration()),
        key("return_interval", &PoolSettings::return_interval, values::duration_or_never()),
        key("report_hashrate", &PoolSettings::report_hashrate, values::boolean()),
    });
    const auto read = [map, in_use](const Field& field) {
        const bool only_url = field.node.IsScalar();
        PoolSettings pool = only_url ? PoolSettings{.url = values::pool_url().read(field)} : map.read(field);
        check_pool(field, pool);
        if (in_use) {
            check_login(field, pool.url);
        }
        return pool;
    };
    return {read, map.show};
}

/// Makes the type of a temperature that the word "auto" leaves to each card.
ValueType<std::optional<double>> celsius_or_auto() {
    const auto read = [](const Field& field) -> std::optional<double> {
        if (equals_ignoring_case(field.text(), "auto")) {
            return std::nullopt;
        }
        return values::celsius().read(field);
    };
    const auto show = [](const std::optional<double>& degrees) {
        return degrees ? values::celsius().show(*degrees) : YAML::Node("auto");
    };
    return {read, show};
}

/// Adds the keys pause_at and resume_at. Setting the first also moves the default of the second.
template <class Limits, class Degrees>
void add_thermal_limit(Section<Limits>& section, const std::string& prefix, Degrees Limits::* pause,
                       Degrees Limits::* resume, const ValueType<Degrees>& type) {
    constexpr double lowest_pause = 30;
    Key<Limits> pause_key = key(prefix + "pause_at", pause, type);
    pause_key.read = [=](const Field& field, Limits& thermal) {
        thermal.*pause = type.read(field);
        if (const std::optional<double> degrees = thermal.*pause) {
            thermal.*resume = *degrees - Thermal::usual_gap;
            if (*degrees < lowest_pause) {
                field.fail("must be at least 30 degrees Celsius, or the card would never mine");
            }
        }
    };
    Key<Limits> resume_key = key(prefix + "resume_at", resume, type);
    resume_key.read = [=](const Field& field, Limits& thermal) {
        thermal.*resume = type.read(field);
        const std::optional<double> pause_degrees = thermal.*pause;
        if (pause_degrees && thermal.*resume >= *pause_degrees) {
            field.fail("must be below " + pause_key.name + ", which is " + pause_key.show(thermal).Scalar());
        }
    };
    section.insert(section.end(), {pause_key, resume_key});
}

ValueType<Thermal> thermal_type() {
    Section<Thermal> section;
    add_thermal_limit(section, "", &Thermal::pause_at, &Thermal::resume_at, values::celsius());
    add_thermal_limit(section, "memory_", &Thermal::memory_pause_at, &Thermal::memory_resume_at,
                      celsius_or_auto());
    add_thermal_limit(section, "junction_", &Thermal::junction_pause_at, &Thermal::junction_resume_at,
                      celsius_or_auto());
    return map_of(section);
}

/// Leaves a map out of the settings that are shown, unless something in it is set.
template <class T>
ValueType<T> unless_empty(const ValueType<T>& type) {
    return {type.read, [type](const T& value) { return value == T{} ? YAML::Node() : type.show(value); }};
}

ValueType<ThermalRule> thermal_rule_type() {
    const auto degrees = values::optional(values::celsius());
    Section<ThermalRule> section;
    add_thermal_limit(section, "", &ThermalRule::pause_at, &ThermalRule::resume_at, degrees);
    add_thermal_limit(section, "memory_", &ThermalRule::memory_pause_at, &ThermalRule::memory_resume_at,
                      degrees);
    add_thermal_limit(section, "junction_", &ThermalRule::junction_pause_at, &ThermalRule::junction_resume_at,
                      degrees);
    return unless_empty(map_of(section));
}

ValueType<Control> control_type() {
    const auto targets = map_of<Fan>({
        key("core_target", &Fan::core_target, values::optional(values::fan_target())),
        key("memory_target", &Fan::memory_target, values::optional(values::fan_target())),
        key("min", &Fan::min_percent, values::optional(values::percent(0))),
        key("max", &Fan::max_percent, values::optional(values::percent(1))),
    });
    Section<Control> section;
    for (const KnobInfo& info : knobs) {
        const auto read = [targets, knob = info.knob](const Field& field, Control& control) {
            if (knob != Knob::fan || !field.node.IsMap()) {
                values::parsed(field, [&](std::string_view text) { control.read(knob, text); });
                return;
            }
            control.fan = targets.read(field);
            if (const auto mistake = fan_mistake(*control.fan)) {
                field.fail(*mistake);
            }
        };
        const auto show = [targets, knob = info.knob](const Control& control) {
            const bool is_map = knob == Knob::fan && control.fan && control.fan->has_target();
            return is_map ? targets.show(*control.fan) : text_node(control.show(knob));
        };
        section.push_back({std::string(info.key), read, show});
    }
    return unless_empty(map_of(section));
}

ValueType<Period> period_type() {
    const auto map = map_of<Period>({
        key("days", &Period::days, values::list_of(values::days())),
        key("hours", &Period::hours, values::hours()),
    });
    const auto read = [map](const Field& field) {
        Period period =
            field.node.IsScalar() ? Period{.hours = values::hours().read(field)} : map.read(field);
        if (const auto days = field.find("days"); days && period.days.empty()) {
            days->fail("names no day; leave it out for every day");
        }
        return period;
    };
    return {read, map.show};
}

ValueType<DeviceMatch> match_type() {
    const auto texts = values::patterns(values::text());
    const auto map = map_of<DeviceMatch>({
        key("vendor", &DeviceMatch::vendor, texts),
        key("name", &DeviceMatch::name, texts),
        key("pci", &DeviceMatch::pci, values::patterns(values::pci_pattern())),
        key("uuid", &DeviceMatch::uuid, texts),
        key("backend", &DeviceMatch::backend, texts),
        key("memory", &DeviceMatch::memory, values::list_of(values::card_memory())),
        key("min_memory", &DeviceMatch::min_memory, values::optional(values::card_memory())),
        key("max_memory", &DeviceMatch::max_memory, values::optional(values::card_memory())),
    });
    const auto read = [map](const Field& field) {
        DeviceMatch match = map.read(field);
        if (const auto memory = field.find("memory"); memory && match.memory.empty()) {
            memory->fail("has no value; leave it out to match every card");
        }
        if (match.min_memory && match.max_memory && *match.min_memory > *match.max_memory) {
            field.fail("min_memory is above max_memory, so no card would match");
        }
        return match;
    };
    return {read, map.show};
}

ValueType<DeviceRule> rule_type(bool pools_in_use) {
    const auto map = map_of<DeviceRule>({
        key("match", &DeviceRule::match, match_type()),
        key("enabled", &DeviceRule::enabled, values::optional(values::boolean())),
        key("backend", &DeviceRule::backend, values::optional(values::backend())),
        key("options", &DeviceRule::options, values::options()),
        key("algorithm", &DeviceRule::algorithm, values::optional(values::algorithm())),
        key("pools", &DeviceRule::pools, values::list_of(pool_type(pools_in_use))),
        key("control", &DeviceRule::control, control_type()),
        key("throttle", &DeviceRule::throttle_percent,
            values::optional(values::percent(lowest_throttle_percent))),
        key("thermal", &DeviceRule::thermal, thermal_rule_type()),
    });
    const auto read = [map](const Field& field) {
        DeviceRule rule = map.read(field);
        if (rule.algorithm && rule.pools.empty()) {
            field.fail("a rule that names an algorithm needs its own pools");
        }
        rule.origin = field.origin();
        return rule;
    };
    const auto show = [map](const DeviceRule& rule) {
        YAML::Node shown = map.show(rule);
        // Only a flag can name a card by its number, so no rig file has this key.
        if (!rule.only_label.empty()) {
            shown["match"]["number"] = rule.only_label;
        }
        return shown;
    };
    return {read, show};
}

ValueType<Healing> healing_type() {
    return map_of<Healing>({
        key("hang_timeout", &Healing::hang_timeout, values::duration()),
        key("quarantine_time", &Healing::quarantine_time, values::duration()),
        key("command", &Healing::command, values::command()),
    });
}

ValueType<NotifyTarget> notify_type() {
    const auto map = map_of<NotifyTarget>({
        key("url", &NotifyTarget::url, values::notify_url()),
        key("format", &NotifyTarget::format, values::notify_format()),
        key("rig_name", &NotifyTarget::rig_name, values::text()),
        key("delay", &NotifyTarget::delay, values::duration()),
        key("token", &NotifyTarget::token, {&Field::text, values::password().show}),
        key("ca_file", &NotifyTarget::ca_file, values::existing_file()),
        key("proxy", &NotifyTarget::proxy, values::optional(values::proxy())),
    });
    const auto read = [map](const Field& field) {
        NotifyTarget target =
            field.node.IsScalar() ? NotifyTarget{.url = values::notify_url().read(field)} : map.read(field);
        if (!field.find("format")) {
            target.format = usual_format(target.url.host);
        }
        if (const auto mistake = notify_mistake(target)) {
            field.fail(*mistake);
        }
        return target;
    };
    return {read, map.show};
}

ValueType<Api> api_type() {
    return map_of<Api>({
        key("bind", &Api::bind, values::optional(values::endpoint())),
        key("token", &Api::token, values::token()),
        key("hosts", &Api::hosts, values::list_of(values::host())),
    });
}

Section<Settings> log_section() {
    return {
        key("level", &Settings::log_level, values::log_level()),
        key("status_interval", &Settings::status_interval, values::duration()),
        key("file", &Settings::log_file, values::path()),
        key("format", &Settings::log_json, values::log_format()),
        key("max_size", &Settings::log_max_bytes, values::size(1024)),
        key("max_files", &Settings::log_max_files, values::whole_number(1, 1000)),
    };
}

ValueType<Settings> make_rig_type(PoolsInUse in_use) {
    return map_of<Settings>({
        key("algorithm", &Settings::algorithm, values::optional(values::algorithm())),
        key("pools", &Settings::pools, values::list_of(pool_type(in_use == PoolsInUse::all))),
        key("devices", &Settings::devices, values::list_of(rule_type(in_use != PoolsInUse::none))),
        key("plugin_dirs", &Settings::plugin_dirs, values::list_of(values::path())),
        key("stagger_builds", &Settings::stagger_builds, values::boolean()),
        key("light_cache_limit", &Settings::light_cache_limit_bytes, values::size(0)),
        key("thermal", &Settings::thermal, thermal_type()),
        key("schedule", &Settings::schedule, values::list_of(period_type())),
        key("healing", &Settings::healing, healing_type()),
        key("notify", &Settings::notify, values::list_of(notify_type())),
        key("exit_if_unpaid", &Settings::exit_if_unpaid, values::duration_or_never()),
        key("api", &Settings::api, api_type()),
        group("log", log_section()),
    });
}

const ValueType<Settings>& rig_type(PoolsInUse in_use) {
    static const std::array types{make_rig_type(PoolsInUse::none), make_rig_type(PoolsInUse::of_device_rules),
                                  make_rig_type(PoolsInUse::all)};
    return types.at(static_cast<std::size_t>(in_use));
}

}  // namespace

std::optional<std::string> login_mistake(const PoolUrl& url) {
    if (lacks_user(url)) {
        return "the pool has no login, so nobody would be paid: give your wallet with -u, or as \"user\" in "
               "a rig file. For a pool that needs no login, write user: \"\" there";
    }
    return pools::wallet_mistake(url);
}

Settings load_rig_file(const std::filesystem::path& path, PoolsInUse in_use) {
    const YAML::Node root = read_document(path);
    return rig_type(in_use).read({path, root, root.Mark().line + 1});
}

std::string describe(const Settings& rig) {
    return YAML::Dump(rig_type(PoolsInUse::none).show(rig)) + "\n";
}

}  // namespace adit::rig_file
