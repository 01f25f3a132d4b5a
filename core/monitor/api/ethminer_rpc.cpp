// Answers as ethminer does, for tools that were written for it. ethminer knows one pool and one algorithm, so
// the totals cover all groups, and the other values come from the first group.
#include "monitor/api/replies.hpp"

#include "monitor/api/json_values.hpp"
#include "monitor/status_text.hpp"
#include "monitor/status_values.hpp"
#include "net/host.hpp"
#include "os/computer.hpp"

#include <fmt/core.h>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include <algorithm>

namespace adit::monitor {
namespace {

constexpr const char* version = "adit-" ADIT_VERSION;

/// ethminer gives 0 for what it does not know.
std::int64_t whole(std::optional<double> value) {
    const json::value number = json_rounded(value);
    return number.is_int64() ? number.get_int64() : 0;
}

/// Adds the cards up as if they were one.
mining::CardStatus total_of(const mining::RigStatus& rig) {
    mining::CardStatus total;
    total.shares = rig.shares;
    for (const mining::CardStatus& device : rig.devices) {
        total.hashrate += device.hashrate;
        total.wrong_results += device.wrong_results;
        if (const auto since = device.since_last_share) {
            total.since_last_share = std::min(total.since_last_share.value_or(*since), *since);
        }
    }
    return total;
}

mining::GroupStatus first_group(const mining::RigStatus& rig) {
    return rig.groups.empty() ? mining::GroupStatus() : rig.groups.front();
}

json::array stat1(const mining::RigStatus& rig) {
    std::vector<std::string> rates;
    std::vector<std::string> sensors;
    for (const mining::CardStatus& device : rig.devices) {
        rates.push_back(std::to_string(whole(device.hashrate / 1000)));
        sensors.push_back(
            fmt::format("{};{}", whole(device.sensors.core_celsius), whole(device.sensors.fan_percent)));
    }
    const mining::CardStatus total = total_of(rig);
    const mining::GroupStatus group = first_group(rig);
    const mining::PoolStatus* pool = live_pool(group);
    return {
        version,
        std::to_string(rig.uptime.count() / 60),
        fmt::format("{};{};{}", whole(total.hashrate / 1000), total.shares.accepted, total.shares.rejected),
        joined(rates, ";"),
        "0;0;0",
        joined(std::vector<std::string>(rates.size(), "off"), ";"),
        joined(sensors, ";"),
        json_text(pool != nullptr ? net::authority(pool->host, pool->port) : ""),
        fmt::format("{};{};0;0", total.wrong_results, group.pool_switches)};
}

json::object mining_detail(const mining::CardStatus& device, std::chrono::seconds uptime) {
    return {{"hashrate", fmt::format("0x{:08x}", whole(device.hashrate))},
            {"shares", json::array{device.shares.accepted, device.shares.rejected, device.wrong_results,
                                   device.since_last_share.value_or(uptime).count()}}};
}

json::object device_detail(const mining::CardStatus& device, std::size_t index, std::chrono::seconds uptime) {
    const bool is_paused = device.state == mining::CardState::paused || needs_attention(device);
    json::object mining = mining_detail(device, uptime);
    mining["paused"] = is_paused;
    mining["pause_reason"] = is_paused ? json_text(state_text(device)) : json::value();
    const mining::Sensors& sensors = device.sensors;
    json::object hardware{
        {"name", json_text(device.name)},
        // ethminer leaves out the domain.
        {"pci", json_text(std::string_view(device.pci).substr(device.pci.starts_with("0000:") ? 5 : 0))},
        {"sensors",
         json::array{whole(sensors.core_celsius), whole(sensors.fan_percent), whole(sensors.power_watts)}},
        {"type", device.is_cpu ? "CPU" : "GPU"}};
    return {{"_index", index},
            {"_mode", json_text(device.backend)},
            {"hardware", std::move(hardware)},
            {"mining", std::move(mining)}};
}

json::object stat_detail(const mining::RigStatus& rig) {
    json::array devices;
    for (const mining::CardStatus& device : rig.devices) {
        devices.push_back(device_detail(device, devices.size(), rig.uptime));
    }
    const mining::GroupStatus group = first_group(rig);
    const mining::PoolStatus* pool = live_pool(group);
    json::object mining = mining_detail(total_of(rig), rig.uptime);
    mining["difficulty"] = json_rounded(group.hashes_per_share);
    mining["epoch"] = group.epoch ? std::int64_t{*group.epoch} : -1;
    mining["epoch_changes"] = group.epoch_changes;
    return {{"connection", json::object{{"connected", pool != nullptr},
                                        {"switches", group.pool_switches},
                                        {"uri", json_text(pool != nullptr ? pool->name : "")}}},
            {"devices", std::move(devices)},
            {"host", json::object{{"name", json_text(os::host_name())},
                                  {"runtime", rig.uptime.count()},
                                  {"version", version}}},
            {"mining", std::move(mining)},
            {"monitors", nullptr}};
}

std::string reply(const json::value& id, std::string_view member, json::value content) {
    return json::serialize(json::object{{"id", id}, {"jsonrpc", "2.0"}, {member, std::move(content)}});
}

std::string refusal(const json::value& id, int code, std::string_view message) {
    return reply(id, "error", json::object{{"code", code}, {"message", message}});
}

/// Returns the call's id, or null if it has none that can be sent back unchanged.
json::value id_of(const json::object& call) {
    const json::value* id = call.if_contains("id");
    if (id == nullptr || id->is_structured()) {
        return nullptr;
    }
    return id->is_double() ? json_number(id->get_double()) : *id;
}

}  // namespace

net::LineReply answer_ethminer_call(std::string_view line, const mining::RigControl& rig) {
    json::error_code error;
    const json::value call = json::parse(line, error);
    if (error) {
        return {refusal(nullptr, -32700, "this is not JSON: " + error.message()), true};
    }
    const json::value* method = call.is_object() ? call.get_object().if_contains("method") : nullptr;
    if (method == nullptr || !method->is_string()) {
        return {refusal(nullptr, -32600, "a request is an object with a method"), true};
    }
    const json::value id = id_of(call.get_object());
    if (method->get_string() == "miner_ping") {
        return {reply(id, "result", "pong")};
    }
    if (method->get_string() == "miner_getstat1") {
        return {reply(id, "result", stat1(rig.snapshot()))};
    }
    if (method->get_string() == "miner_getstatdetail") {
        return {reply(id, "result", stat_detail(rig.snapshot()))};
    }
    return {refusal(id, -32601, "the methods are miner_ping, miner_getstat1 and miner_getstatdetail")};
}

}  // namespace adit::monitor
