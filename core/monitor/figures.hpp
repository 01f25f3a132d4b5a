// What follows from a snapshot.
#pragma once

#include "mining/status.hpp"

#include <array>
#include <string_view>

namespace adit::monitor {

/// As the API spells them, in the order of State.
inline constexpr std::array<std::string_view, 10> state_names{
    "starting", "idle",          "building",    "mining",   "paused",
    "too_hot",  "out_of_memory", "quarantined", "stopping", "missing"};

std::string_view name_of(mining::CardState state);

/// It cannot mine, though Adit keeps trying.
bool has_failed(const mining::CardStatus& device);

/// It has failed or is too hot.
bool needs_attention(const mining::CardStatus& device);

std::optional<double> hashes_per_joule(const mining::CardStatus& device);

/// The four counts, under the names that the API gives them.
std::array<std::pair<std::string_view, std::uint64_t>, 4> counts_by_result(const mining::ShareCounts& shares);

std::optional<double> mean_latency_seconds(const mining::ShareCounts& shares);

/// A pool gives it work and, as far as is known, pays for it.
bool is_paid(const mining::GroupStatus& group);

/// Null if it has none.
const mining::PoolStatus* live_pool(const mining::GroupStatus& group);

/// They point into the snapshot.
std::vector<const mining::CardStatus*> devices_of(const mining::RigStatus& rig, std::size_t group);

double group_hashrate(const mining::RigStatus& rig, std::size_t group);

/// Of the devices that report it, if any does.
std::optional<double> total_watts(const mining::RigStatus& rig);

}  // namespace adit::monitor
