// Every key of the rig file, and the rules that join one key to another.
#include "rig_file/rig_file.hpp"

#include "pools/wallet.hpp"
#include "rig_file/section.hpp"

#include <yaml-cpp/emitter.h>

#include <array>

namespace adit::rig_file {
namespace {

using pools::PoolSettings;
using pools::PoolTimeouts;
using pools::PoolUrl;

/// A part of the login, which the URL may give instead.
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
        return field.node().kind == Node::Kind::text && field.node().text.empty() ? "" : field.text();
    };
    Key<PoolSettings> user = login_key("user", &PoolUrl::user, {read, text_node});
    user.show = [](const PoolSettings& pool) {
        return lacks_user(pool.url) ? Node{.kind = Node::Kind::text} : text_node(pool.url.user);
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
        key("no_work", &PoolTimeouts::no_work, values::duration()),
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
        const bool only_url = field.node().kind == Node::Kind::text;
        PoolSettings pool = only_url ? PoolSettings{.url = values::pool_url().read(field)} : map.read(field);
        check_pool(field, pool);
        if (in_use) {
            check_login(field, pool.url);
        }
        return pool;
    };
    return {read, map.show};
}

ValueType<DeviceRule> rule_type(bool pools_in_use) {
    const auto traits = map_of<DeviceTraits>({
        key("vendor", &DeviceTraits::vendor, values::text()),
        key("name", &DeviceTraits::name, values::text()),
        key("pci", &DeviceTraits::pci, values::pci_pattern()),
        key("uuid", &DeviceTraits::uuid, values::text()),
        key("backend", &DeviceTraits::backend, values::text()),
    });
    const auto map = map_of<DeviceRule>({
        key("match", &DeviceRule::match, traits),
        key("enabled", &DeviceRule::enabled, values::optional(values::boolean())),
        key("backend", &DeviceRule::backend, values::optional(values::backend())),
        key("options", &DeviceRule::options, values::options()),
        key("algorithm", &DeviceRule::algorithm, values::optional(values::algorithm())),
        key("pools", &DeviceRule::pools, values::list_of(pool_type(pools_in_use))),
    });
    const auto read = [map](const Field& field) {
        DeviceRule rule = map.read(field);
        if (rule.algorithm && rule.pools.empty()) {
            field.fail("a rule that names an algorithm needs its own pools");
        }
        rule.origin = field.origin();
        return rule;
    };
    return {read, map.show};
}

/// Two keys: the pause, which brings a resume with it, and the resume.
void add_thermal_limit(Section<Thermal>& section, const std::string& prefix, double Thermal::* pause,
                       double Thermal::* resume) {
    constexpr double usual_gap = 15;
    constexpr double lowest_pause = 30;
    Key<Thermal> pause_key = key(prefix + "pause_at", pause, values::celsius());
    pause_key.read = [=](const Field& field, Thermal& thermal) {
        thermal.*pause = values::celsius().read(field);
        thermal.*resume = thermal.*pause - usual_gap;
        if (thermal.*pause < lowest_pause) {
            field.fail("must be at least 30 degrees Celsius, or the card would never mine");
        }
    };
    Key<Thermal> resume_key = key(prefix + "resume_at", resume, values::celsius());
    resume_key.read = [=](const Field& field, Thermal& thermal) {
        thermal.*resume = values::celsius().read(field);
        if (thermal.*resume >= thermal.*pause) {
            field.fail("must be below " + pause_key.name + ", which is " + pause_key.show(thermal).text);
        }
    };
    section.insert(section.end(), {pause_key, resume_key});
}

ValueType<Thermal> thermal_type() {
    Section<Thermal> section;
    add_thermal_limit(section, "", &Thermal::pause_at, &Thermal::resume_at);
    add_thermal_limit(section, "memory_", &Thermal::memory_pause_at, &Thermal::memory_resume_at);
    return map_of(section);
}

ValueType<Healing> healing_type() {
    return map_of<Healing>({
        key("hang_timeout", &Healing::hang_timeout, values::duration()),
        key("quarantine_time", &Healing::quarantine_time, values::duration()),
        key("command", &Healing::command, values::command()),
    });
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
        key("healing", &Settings::healing, healing_type()),
        key("api", &Settings::api, api_type()),
        group("log", log_section()),
    });
}

const ValueType<Settings>& rig_type(PoolsInUse in_use) {
    static const std::array types{make_rig_type(PoolsInUse::none), make_rig_type(PoolsInUse::of_device_rules),
                                  make_rig_type(PoolsInUse::all)};
    return types.at(static_cast<std::size_t>(in_use));
}

void emit(YAML::Emitter& out, const Node& node) {
    if (node.kind == Node::Kind::text) {
        out << escape_variables(node.text);
        return;
    }
    const bool is_map = node.kind == Node::Kind::map;
    if (node.children.empty()) {
        out << YAML::Flow;
    }
    out << (is_map ? YAML::BeginMap : YAML::BeginSeq);
    for (const Node& child : node.children) {
        if (is_map) {
            out << child.key;
        }
        emit(out, child);
    }
    out << (is_map ? YAML::EndMap : YAML::EndSeq);
}

}  // namespace

std::optional<std::string> login_mistake(const PoolUrl& url) {
    if (lacks_user(url)) {
        return "the pool has no login, so nobody would be paid: put your wallet in the URL, as in "
               "stratum://WALLET.rig1@host:port, or give it as \"user\" in a rig file. For a pool that needs "
               "no "
               "login, write user: \"\" there";
    }
    return pools::wallet_mistake(url);
}

Settings load_rig_file(const std::filesystem::path& path, PoolsInUse in_use) {
    const Node root = read_document(path);
    if (root.kind == Node::Kind::nothing) {
        throw Error(path.string() + ": holds no settings");
    }
    return rig_type(in_use).read(Field(path, root));
}

std::string describe(const Settings& rig) {
    YAML::Emitter out;
    emit(out, rig_type(PoolsInUse::none).show(rig));
    return std::string(out.c_str()) + "\n";
}

}  // namespace adit::rig_file
