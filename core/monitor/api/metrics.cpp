#include "monitor/api/replies.hpp"

#include "base/text.hpp"
#include "monitor/status_values.hpp"

#include <fmt/core.h>

#include <cmath>

namespace adit::monitor {
namespace {

/// Returns name="value" and a comma, so that labels can be joined with +.
std::string label(std::string_view name, std::string_view value) {
    std::string text = std::string(name) + "=\"";
    for (const char character : printable(value)) {
        if (character == '"' || character == '\\') {
            text += '\\';
        }
        text += character;
    }
    return text + "\",";
}

/// Takes samples in any order, and keeps those of a metric together as the format demands.
class MetricsWriter {
public:
    /// Adds a sample. A name that ends in _total makes a counter, and any other a gauge.
    void add(std::string_view name, std::string_view help, std::string labels, std::optional<double> value) {
        if (!value || !std::isfinite(*value)) {
            return;
        }
        std::string& lines = by_name_[name];
        if (lines.empty()) {
            lines = fmt::format("# HELP adit_{0} {1}\n# TYPE adit_{0} {2}\n", name, help,
                                name.ends_with("_total") ? "counter" : "gauge");
        }
        if (!labels.empty()) {
            labels.back() = '}';
            labels.insert(0, 1, '{');
        }
        lines += fmt::format("adit_{}{} {}\n", name, labels, *value);
    }

    std::string text() const {
        std::string all;
        for (const auto& [name, lines] : by_name_) {
            all += lines;
        }
        return all;
    }

private:
    std::map<std::string_view, std::string> by_name_;
};

std::optional<double> times(std::optional<double> value, double factor) {
    return value ? std::optional(*value * factor) : std::nullopt;
}

void add_sensors(MetricsWriter& out, const std::string& device, const mining::Sensors& sensors) {
    const auto add_pair = [&](std::string_view name, std::string_view help, std::optional<double> core,
                              std::optional<double> memory) {
        out.add(name, help, device + label("part", "core"), core);
        out.add(name, help, device + label("part", "memory"), memory);
    };
    add_pair("device_temperature_celsius", "Temperature.", sensors.core_celsius, sensors.memory_celsius);
    out.add("device_temperature_celsius", "Temperature.", device + label("part", "junction"),
            sensors.junction_celsius);
    add_pair("device_clock_hertz", "Clock frequency.", times(sensors.core_megahertz, 1e6),
             times(sensors.memory_megahertz, 1e6));
    out.add("device_fan_ratio", "Fan speed, from 0 to 1.", device, times(sensors.fan_percent, 0.01));
    out.add("device_power_watts", "Power drawn.", device, sensors.power_watts);
}

void add_device(MetricsWriter& out, const mining::CardStatus& device, const std::string& algorithm) {
    const std::string own = label("device", device.label) + label("algorithm", algorithm);
    out.add("device_info", "What a device is. Always 1.",
            own + label("name", device.name) + label("pci", device.pci) + label("backend", device.backend) +
                label("group", std::to_string(device.group)),
            1);
    for (const std::string_view state : state_names) {
        out.add("device_state", "1 for the state that the device is in, 0 for the others.",
                own + label("state", state), state == name_of(device.state));
    }
    out.add("device_hashes_per_second", "Hashrate that the device claims.", own, device.hashrate);
    out.add("device_verified_hashes_per_second", "Hashrate implied by results checked on the host.", own,
            device.verified_hashrate);
    if (device.effective) {
        out.add("device_effective_hashes_per_second",
                "Hashrate implied by accepted shares, over up to 6 hours.", own, device.effective->hashrate);
    }
    out.add("device_hashes_total", "Hashes done.", own, device.hashes);
    for (const auto& [result, count] : counts_by_result(device.shares)) {
        out.add("device_shares_total", "Shares found, by what became of them.", own + label("result", result),
                count);
    }
    out.add("device_wrong_results_total", "Results that failed verification and were not submitted.", own,
            device.wrong_results);
    out.add("device_restarts_total", "Restarts of the device's worker.", own, device.restarts);
    if (device.since_last_share) {
        out.add("device_last_share_age_seconds", "Time since the device's last share.", own,
                device.since_last_share->count());
    }
    if (device.state == mining::CardState::building) {
        out.add("device_dataset_build_ratio", "Progress of the DAG build, from 0 to 1.", own,
                device.build_fraction);
    }
    out.add("device_dag_held_ratio", "Part of the DAG that the device holds, from 0 to 1.", own,
            device.dag_held_fraction);
    add_sensors(out, own, device.sensors);
}

void add_pool(MetricsWriter& out, const std::string& own, const mining::PoolStatus& pool, bool is_live) {
    out.add("pool_info", "Whom a pool is mined for. Always 1.", own + label("worker", pool.worker), 1);
    out.add("pool_live", "1 for the pool that gave the job in hand.", own, is_live);
    for (const std::string_view state : pool_state_names) {
        out.add("pool_state", "1 for the state that the pool is in, 0 for the others.",
                own + label("state", state), state == name_of(pool.condition.state));
    }
    for (const auto& [result, count] : counts_by_result(pool.shares)) {
        out.add("pool_shares_total", "Shares for the pool, by what became of them.",
                own + label("result", result), count);
    }
    out.add("pool_answers_total", "Shares that the pool has answered.", own, pool.shares.answers);
    out.add("pool_answer_seconds_total", "Time that those answers took.", own,
            std::chrono::duration<double>(pool.shares.total_latency).count());
}

void add_earnings(MetricsWriter& out, const std::string& own, const mining::GroupStatus& group) {
    const auto add_difficulty = [&](std::string_view name, std::string_view help, double hashes) {
        if (hashes > 0) {
            out.add(name, help, own, hashes / group.hashes_per_difficulty);
        }
    };
    add_difficulty("group_difficulty", "The pool's difficulty, in the algorithm's unit.",
                   group.hashes_per_share);
    add_difficulty("group_network_difficulty", "The network's difficulty, in the algorithm's unit.",
                   group.hashes_per_block.value_or(0));
    add_difficulty("group_best_share_difficulty", "The best accepted share, in the algorithm's unit.",
                   group.shares.best_share_hashes);
    for (const auto& [result, count] : counts_by_result(group.shares)) {
        out.add("group_shares_total", "Shares of the group, by what became of them.",
                own + label("result", result), count);
    }
    out.add("group_blocks_total", "Accepted shares that met the network's target.", own, group.shares.blocks);
    if (group.effective) {
        out.add("group_effective_hashes_per_second",
                "Hashrate implied by accepted shares, over up to 6 hours.", own, group.effective->hashrate);
        out.add("group_effective_margin_hashes_per_second", "The 95% margin of the effective hashrate.", own,
                group.effective->margin);
    }
}

void add_group(MetricsWriter& out, const mining::GroupStatus& group, std::size_t index) {
    const std::string own = label("group", std::to_string(index)) + label("algorithm", group.algorithm);
    out.add("group_has_pool", "1 while a pool gives the group work.", own, group.live_pool.has_value());
    out.add("group_is_paid", "1 while that pool is not known to leave the work unpaid.", own, is_paid(group));
    out.add("group_epoch", "Epoch of the job in hand.", own, group.epoch);
    out.add("group_epoch_changes_total", "Changes of epoch.", own, group.epoch_changes);
    out.add("group_pool_switches_total", "Changes of pool.", own, group.pool_switches);
    out.add("group_hashes_per_share", "Share difficulty, in expected hashes.", own, group.hashes_per_share);
    add_earnings(out, own, group);
    for (std::size_t place = 0; place < group.pools.size(); ++place) {
        const mining::PoolStatus& pool = group.pools[place];
        add_pool(out, own + label("place", std::to_string(place)) + label("pool", pool.name), pool,
                 group.live_pool == place);
    }
}

}  // namespace

std::string metrics_text(const mining::RigStatus& rig) {
    MetricsWriter out;
    out.add("build_info", "Adit's version. Always 1.", label("version", ADIT_VERSION), 1);
    out.add("uptime_seconds", "Time since mining began.", "", rig.uptime.count());
    for (const auto& [result, count] : counts_by_result(rig.shares)) {
        out.add("shares_total", "Shares of the whole rig, by what became of them.", label("result", result),
                count);
    }
    out.add("blocks_total", "Blocks that the whole rig has found.", "", rig.shares.blocks);
    for (const mining::CardStatus& device : rig.devices) {
        add_device(out, device, rig.groups.at(device.group).algorithm);
    }
    for (std::size_t group = 0; group < rig.groups.size(); ++group) {
        add_group(out, rig.groups[group], group);
    }
    return out.text();
}

}  // namespace adit::monitor
