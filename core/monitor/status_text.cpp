#include "monitor/status_text.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "monitor/status_values.hpp"

#include <fmt/core.h>

namespace adit::monitor {
namespace {

/// Returns text such as "12 accepted, 0 stale, 1 rejected (low difficulty: 1), 0 unanswered, latency 3.1 ms".
std::string shares_text(const mining::ShareCounts& shares) {
    std::vector<std::string> reasons;
    reasons.reserve(shares.reject_reasons.size());
    for (const auto& [reason, count] : shares.reject_reasons) {
        reasons.push_back(fmt::format("{}: {}", reason, count));
    }
    std::string line = fmt::format(
        "{} accepted, {} stale, {} rejected{}, {} unanswered", shares.accepted, shares.stale, shares.rejected,
        reasons.empty() ? "" : " (" + joined(reasons, "; ") + ")", shares.unanswered);
    if (const auto latency = mean_latency_seconds(shares)) {
        line += fmt::format(", latency {:.1f} ms", *latency * 1000);
    }
    return line;
}

std::string results_text(const mining::CardStatus& device) {
    return shares_text(device.shares) +
           (device.wrong_results > 0 ? fmt::format(", {} wrong and not submitted", device.wrong_results)
                                     : "");
}

/// Returns text such as "mining | 12 accepted, ... | verified 354.9 MH/s, 64 C, 310 W".
std::string device_text(const mining::CardStatus& device) {
    std::vector<std::string> readings;
    if (device.verified_hashrate) {
        readings.push_back("verified " + hashrate_text(*device.verified_hashrate));
    }
    if (device.sensors.core_celsius) {
        readings.push_back(fmt::format("{:.0f} C", *device.sensors.core_celsius));
    }
    if (device.sensors.power_watts) {
        readings.push_back(fmt::format("{:.0f} W", *device.sensors.power_watts));
    }
    return fmt::format("{} | {}{}{}", state_text(device), results_text(device), readings.empty() ? "" : " | ",
                       joined(readings));
}

}  // namespace

std::string state_text(const mining::CardStatus& device) {
    switch (device.state) {
        case mining::CardState::idle:
            return "waiting for work";
        case mining::CardState::building:
            return fmt::format("building its dataset ({:.0f}%)", device.build_fraction * 100);
        case mining::CardState::mining: {
            const double missing = 1 - device.dag_held_fraction.value_or(1);
            return missing > 0 ? fmt::format("mining, {} of DAG missing", percent_text(missing)) : "mining";
        }
        case mining::CardState::paused:
            return device.is_off_schedule ? "paused by the schedule" : "paused";
        case mining::CardState::too_hot:
            return "too hot";
        case mining::CardState::out_of_memory:
            return "out of memory";
        default:
            return std::string(name_of(device.state));
    }
}

std::string trouble_text(const mining::Trouble& trouble) {
    return fmt::format("{}. {}{}", trouble.cause, trouble.next,
                       trouble.retry_in ? fmt::format(" in {} s", trouble.retry_in->count()) : "");
}

std::string group_text(const mining::RigStatus& rig, std::size_t group) {
    const mining::PoolStatus* pool = live_pool(rig.groups.at(group));
    return fmt::format("{} {} {}{}", rig.groups[group].algorithm, hashrate_text(group_hashrate(rig, group)),
                       pool != nullptr ? "at " + pool->name : "with no pool",
                       rig.groups[group].problem.empty() ? "" : ", EARNING NOTHING");
}

std::vector<std::string> status_lines(const mining::RigStatus& rig) {
    std::vector<std::string> lines;
    for (std::size_t group = 0; group < rig.groups.size(); ++group) {
        const auto members = devices_of(rig, group);
        lines.push_back(group_text(rig, group));
        if (members.size() == 1) {
            lines.back() += fmt::format(" | {} {}", members[0]->label, device_text(*members[0]));
            continue;
        }
        if (const mining::PoolStatus* pool = live_pool(rig.groups[group])) {
            lines.back() += " | " + shares_text(pool->shares);
        }
        for (const mining::CardStatus* device : members) {
            lines.push_back(fmt::format("  {} {} {}", device->label, hashrate_text(device->hashrate),
                                        device_text(*device)));
        }
    }
    return lines;
}

std::string summary(const mining::RigStatus& rig) {
    std::vector<TableRow> rows;
    for (std::size_t group = 0; group < rig.groups.size(); ++group) {
        for (const mining::CardStatus* device : devices_of(rig, group)) {
            rows.push_back({device->label, device->name,
                            fmt::format("{}, {} hashes", results_text(*device), device->hashes)});
        }
        for (const mining::PoolStatus& pool : rig.groups[group].pools) {
            rows.push_back({rig.groups[group].algorithm, pool.name, shares_text(pool.shares)});
        }
    }
    return table_text(rows);
}

}  // namespace adit::monitor
