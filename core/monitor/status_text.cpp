#include "monitor/status_text.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "monitor/status_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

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
    return shares.blocks > 0 ? line + ", " + blocks_text(shares) : line;
}

std::string wrong_results_text(const mining::CardStatus& device) {
    return device.wrong_results > 0 ? fmt::format(", {} wrong and not submitted", device.wrong_results) : "";
}

/// Joins the parts that are not empty.
std::string line_of(std::vector<std::string> parts, std::string_view separator) {
    std::erase(parts, "");
    return joined(parts, separator);
}

std::string reading(std::string_view name, std::optional<double> value, std::string_view unit) {
    return value ? fmt::format("{}{:.0f}{}", name, *value, unit) : "";
}

std::string efficiency_text(std::optional<double> hashes_per_joule) {
    return hashes_per_joule ? scaled(*hashes_per_joule, "H/J") : "";
}

/// As shares_text(), without the reasons and the counts that are zero.
std::string brief_shares_text(const mining::ShareCounts& shares) {
    std::vector<std::string> counts;
    for (const auto& [result, count] : counts_by_result(shares)) {
        if (count > 0 || counts.empty()) {
            counts.push_back(fmt::format("{} {}", count, result));
        }
    }
    return joined(counts);
}

std::string card_line(const mining::CardStatus& card) {
    const mining::Sensors& sensors = card.sensors;
    const std::string readings = line_of(
        {reading("", sensors.core_celsius, " C"), reading("memory ", sensors.memory_celsius, " C"),
         reading("junction ", sensors.junction_celsius, " C"), reading("fan ", sensors.fan_percent, "%"),
         reading("", sensors.power_watts, " W"), efficiency_text(hashes_per_joule(card))},
        ", ");
    return line_of(
        {fmt::format("  {} {} {}", card.label, hashrate_text(card.hashrate), state_text(card)),
         card.trouble && card.trouble->stops_mining ? trouble_text(*card.trouble) : card.control.problem,
         brief_shares_text(card.shares) + wrong_results_text(card), readings},
        " | ");
}

std::string group_line(const mining::RigStatus& rig, std::size_t index) {
    const mining::GroupStatus& group = rig.groups[index];
    const mining::PoolStatus* pool = live_pool(group);
    const auto difficulty = [&](const char* name, double hashes) {
        return hashes > 0 ? name + mining::difficulty_text(hashes, group.hashes_per_difficulty) : "";
    };
    std::string pool_difficulty = difficulty("difficulty ", group.hashes_per_share);
    // Some pools and miners count in hashes for every algorithm.
    if (!pool_difficulty.empty() && group.hashes_per_difficulty != 1) {
        pool_difficulty += " (" + scaled(group.hashes_per_share, "H") + ")";
    }
    return line_of({fmt::format("{} {} {}{}", group.name, hashrate_text(group_hashrate(rig, index)),
                                pool != nullptr ? "at " + pool->name : "with no pool",
                                group.problem.empty() ? "" : ", EARNING NOTHING"),
                    group.effective ? effective_text(*group.effective) : "",
                    line_of({pool_difficulty, difficulty("best share ", group.shares.best_share_hashes),
                             difficulty("network ", group.hashes_per_block.value_or(0))},
                            ", "),
                    efficiency_text(group_hashes_per_joule(rig, index))},
                   " | ");
}

/// Hashes of different algorithms cannot be added, so each has its own total.
std::string total_hashrate_text(const mining::RigStatus& rig) {
    std::map<std::string, double> by_algorithm;
    for (std::size_t group = 0; group < rig.groups.size(); ++group) {
        by_algorithm[rig.groups[group].algorithm] += group_hashrate(rig, group);
    }
    std::vector<std::string> rates;
    rates.reserve(by_algorithm.size());
    for (const auto& [algorithm, rate] : by_algorithm) {
        rates.push_back(hashrate_text(rate) + (by_algorithm.size() > 1 ? " " + algorithm : ""));
    }
    return joined(rates, " + ");
}

}  // namespace

std::string state_text(const mining::CardStatus& device) {
    switch (device.state) {
        case mining::CardState::idle:
            return "waiting for work";
        case mining::CardState::building:
            return fmt::format("building its DAG ({:.0f}%)", device.build_fraction * 100);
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

std::string effective_text(const mining::EffectiveRate& rate) {
    const std::string margin =
        rate.hashrate > 0 ? fmt::format(" +-{:.0f}%", std::ceil(100 * rate.margin / rate.hashrate)) : "";
    return "effective " + hashrate_text(rate.hashrate) + margin;
}

std::string cards_mining_text(const mining::RigStatus& rig) {
    return fmt::format("{} of {} mining",
                       std::ranges::count(rig.devices, mining::CardState::mining, &mining::CardStatus::state),
                       rig.devices.size() + rig.unserved.size());
}

std::string blocks_text(const mining::ShareCounts& shares) {
    return shares.blocks > 0 ? fmt::format("{} BLOCK{}", shares.blocks, shares.blocks == 1 ? "" : "S") : "";
}

std::string uptime_text(const mining::RigStatus& rig) {
    const auto minutes = rig.uptime.count() / 60;
    return fmt::format("up {}:{:02}", minutes / 60, minutes % 60);
}

std::vector<std::string> status_lines(const mining::RigStatus& rig) {
    std::vector<std::string> lines;
    for (std::size_t group = 0; group < rig.groups.size(); ++group) {
        lines.push_back(group_line(rig, group));
        for (const mining::CardStatus* device : devices_of(rig, group)) {
            lines.push_back(card_line(*device));
        }
    }
    lines.push_back(line_of({"rig " + total_hashrate_text(rig), cards_mining_text(rig),
                             shares_text(rig.shares), reading("", total_watts(rig), " W"), uptime_text(rig)},
                            " | "));
    return lines;
}

std::string summary(const mining::RigStatus& rig) {
    std::vector<TableRow> rows;
    for (std::size_t group = 0; group < rig.groups.size(); ++group) {
        for (const mining::CardStatus* device : devices_of(rig, group)) {
            rows.push_back({device->label, device->name,
                            fmt::format("{}{}, {} hashes", shares_text(device->shares),
                                        wrong_results_text(*device), device->hashes)});
        }
        for (const mining::PoolStatus& pool : rig.groups[group].pools) {
            rows.push_back({rig.groups[group].name, pool.name, shares_text(pool.shares)});
        }
    }
    rows.push_back({"rig", uptime_text(rig), shares_text(rig.shares)});
    return table_text(rows);
}

}  // namespace adit::monitor
