#include "monitor/api/replies.hpp"

#include "monitor/api/json_values.hpp"
#include "monitor/status_values.hpp"
#include "os/computer.hpp"

#include <boost/json/serialize.hpp>

namespace adit::monitor {
namespace {

json::value text_or_null(const std::string& text) {
    return text.empty() ? json::value() : json_text(text);
}

json::value seconds_or_null(std::optional<std::chrono::seconds> time) {
    return time ? json::value(time->count()) : json::value();
}

/// Adds a difficulty as a number and as text. Both are null if it is zero, which stands for unknown.
void add_difficulty(json::object& object, const std::string& key, double hashes,
                    double hashes_per_difficulty) {
    object[key] = hashes > 0 ? json_number(hashes / hashes_per_difficulty) : nullptr;
    object[key + "_text"] =
        text_or_null(hashes > 0 ? mining::difficulty_text(hashes, hashes_per_difficulty) : "");
}

json::object shares_json(const mining::ShareCounts& shares, double hashes_per_difficulty) {
    json::object object;
    for (const auto& [result, count] : counts_by_result(shares)) {
        object[result] = count;
    }
    json::object& reasons = object["reject_reasons"].emplace_object();
    for (const auto& [reason, count] : shares.reject_reasons) {
        reasons[printable(reason)] = count;
    }
    object["mean_latency_seconds"] = json_number(mean_latency_seconds(shares));
    object["blocks"] = shares.blocks;
    add_difficulty(object, "best_difficulty", shares.best_share_hashes, hashes_per_difficulty);
    return object;
}

json::value effective_json(const std::optional<mining::EffectiveRate>& rate) {
    if (!rate) {
        return nullptr;
    }
    return json::object{{"hashrate", json_rounded(rate->hashrate)},
                        {"margin", json_rounded(rate->margin)},
                        {"seconds", rate->span.count()}};
}

json::value trouble_json(const std::optional<mining::Trouble>& trouble) {
    if (!trouble) {
        return nullptr;
    }
    return json::object{{"cause", json_text(trouble->cause)},
                        {"next", json_text(trouble->next)},
                        {"retry_in_seconds", seconds_or_null(trouble->retry_in)},
                        {"stops_mining", trouble->stops_mining}};
}

json::object sensors_json(const mining::Sensors& sensors) {
    return {{"core_celsius", json_number(sensors.core_celsius)},
            {"memory_celsius", json_number(sensors.memory_celsius)},
            {"junction_celsius", json_number(sensors.junction_celsius)},
            {"fan_percent", json_number(sensors.fan_percent)},
            {"power_watts", json_number(sensors.power_watts)},
            {"core_megahertz", json_number(sensors.core_megahertz)},
            {"memory_megahertz", json_number(sensors.memory_megahertz)}};
}

json::object control_json(const mining::ControlStatus& control) {
    return {{"settings", text_or_null(control.settings)},
            {"problem", text_or_null(control.problem)},
            {"steps_back", control.steps_back}};
}

json::object device_json(const mining::CardStatus& device, double hashes_per_difficulty) {
    return {{"label", json_text(device.label)},
            {"name", json_text(device.name)},
            {"pci", json_text(device.pci)},
            {"backend", json_text(device.backend)},
            {"group", device.group},
            {"state", name_of(device.state)},
            {"trouble", trouble_json(device.trouble)},
            {"paused_alone", device.is_paused_alone},
            {"last_fault", json_text(device.last_fault)},
            {"build_fraction",
             device.state == mining::CardState::building ? json_number(device.build_fraction) : nullptr},
            {"hashrate", json_rounded(device.hashrate)},
            {"verified_hashrate", json_rounded(device.verified_hashrate)},
            {"effective", effective_json(device.effective)},
            {"hashes_per_joule", json_number(hashes_per_joule(device))},
            {"hashes", device.hashes},
            {"shares", shares_json(device.shares, hashes_per_difficulty)},
            {"seconds_since_last_share", seconds_or_null(device.since_last_share)},
            {"wrong_results", device.wrong_results},
            {"restarts", device.restarts},
            {"off_schedule", device.is_off_schedule},
            {"throttle_percent", device.throttle_percent},
            {"control", control_json(device.control)},
            {"sensors", sensors_json(device.sensors)},
            {"dag_held_fraction", json_number(device.dag_held_fraction)}};
}

json::object group_json(const mining::RigStatus& rig, std::size_t index) {
    const mining::GroupStatus& group = rig.groups[index];
    json::array pools;
    for (const mining::PoolStatus& pool : group.pools) {
        pools.push_back(json::object{{"name", json_text(pool.name)},
                                     {"worker", json_text(pool.worker)},
                                     {"live", &pool == live_pool(group)},
                                     {"state", name_of(pool.condition.state)},
                                     {"problem", text_or_null(pool.condition.problem)},
                                     {"retry_in_seconds", seconds_or_null(pool.condition.retry_in)},
                                     {"preferred", pool.condition.is_preferred},
                                     {"shares", shares_json(pool.shares, group.hashes_per_difficulty)}});
    }
    json::object object{{"name", json_text(group.name)},
                        {"algorithm", json_text(group.algorithm)},
                        {"hashrate", json_rounded(group_hashrate(rig, index))},
                        {"effective", effective_json(group.effective)},
                        {"power_watts", json_number(group_watts(rig, index))},
                        {"hashes_per_joule", json_number(group_hashes_per_joule(rig, index))},
                        {"shares", shares_json(group.shares, group.hashes_per_difficulty)},
                        {"epoch", json_number(group.epoch)},
                        {"epoch_changes", group.epoch_changes},
                        {"hashes_per_share", json_rounded(group.hashes_per_share)},
                        {"pool_switches", group.pool_switches},
                        {"problem", text_or_null(group.problem)},
                        {"doubt", text_or_null(group.doubt)},
                        {"pools", std::move(pools)}};
    add_difficulty(object, "difficulty", group.hashes_per_share, group.hashes_per_difficulty);
    add_difficulty(object, "network_difficulty", group.hashes_per_block.value_or(0),
                   group.hashes_per_difficulty);
    return object;
}

json::object event_json(const console::Event& event) {
    return {{"id", event.id},
            {"time", std::chrono::system_clock::to_time_t(event.time)},
            {"level", log::name_of(event.level)},
            {"kind", event.is_about_shares ? "share" : "rig"},
            {"text", event.text}};
}

std::time_t unix_time() {
    return std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
}

}  // namespace

std::string status_json(const mining::RigStatus& rig, const std::vector<console::Event>& events,
                        bool takes_commands) {
    constexpr std::array pause_causes{"", "request", "schedule"};
    json::object status{{"version", ADIT_VERSION},
                        {"host", json_text(os::host_name())},
                        {"time", unix_time()},
                        {"uptime_seconds", rig.uptime.count()},
                        {"paused", text_or_null(pause_causes.at(static_cast<std::size_t>(rig.pause)))},
                        {"takes_commands", takes_commands},
                        {"power_watts", json_number(total_watts(rig))},
                        {"shares", shares_json(rig.shares, 1)}};
    json::array& unserved = status["unserved"].emplace_array();
    for (const std::string& label : rig.unserved) {
        unserved.push_back(json_text(label));
    }
    json::array& devices = status["devices"].emplace_array();
    for (const mining::CardStatus& device : rig.devices) {
        devices.push_back(device_json(device, rig.groups.at(device.group).hashes_per_difficulty));
    }
    json::array& groups = status["groups"].emplace_array();
    for (std::size_t group = 0; group < rig.groups.size(); ++group) {
        groups.push_back(group_json(rig, group));
    }
    json::array& news = status["events"].emplace_array();
    for (const console::Event& event : events) {
        news.push_back(event_json(event));
    }
    return json::serialize(status);
}

std::string history_json(const History& history, std::chrono::seconds uptime) {
    const std::size_t count = history.points().size();
    json::array uptimes;
    json::object all{{"step_seconds", history.step().count()}, {"start_time", unix_time() - uptime.count()}};
    for (const char* quantity :
         {"hashrate", "core_celsius", "memory_celsius", "power_watts", "effective_hashrate"}) {
        all[quantity].emplace_object();
    }
    const auto add = [&](const char* quantity, const std::string& label, std::optional<double> value) {
        json::value& values = all[quantity].as_object()[printable(label)];
        if (values.is_null()) {
            values.emplace_array().resize(count);
        }
        values.as_array()[uptimes.size()] = json_rounded(value);
    };
    for (const History::Point& point : history.points()) {
        for (const auto& [label, reading] : point.by_label) {
            add("hashrate", label, reading.hashrate());
            add("core_celsius", label, reading.peak_celsius);
            add("memory_celsius", label, reading.peak_memory_celsius);
            add("power_watts", label, reading.watts());
        }
        for (const auto& [group, rate] : point.effective_by_group) {
            add("effective_hashrate", group, rate);
        }
        uptimes.push_back(point.uptime.count());
    }
    all["uptime_seconds"] = std::move(uptimes);
    return json::serialize(all);
}

}  // namespace adit::monitor
