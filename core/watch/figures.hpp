// What follows from a snapshot.
#pragma once

#include "watch/snapshot.hpp"

#include <array>
#include <string_view>

namespace adit::watch {

/// As the API spells them, in the order of State.
inline constexpr std::array<std::string_view, 10> state_names{
    "starting", "idle",          "building",    "mining",   "paused",
    "too_hot",  "out_of_memory", "quarantined", "stopping", "missing"};

std::string_view name_of(State state);

/// It cannot mine, though Adit keeps trying.
bool has_failed(const Device& device);

/// It has failed or is too hot.
bool needs_attention(const Device& device);

std::optional<double> hashes_per_joule(const Device& device);

/// The four counts, under the names that the API gives them.
std::array<std::pair<std::string_view, std::uint64_t>, 4> counts_by_result(const Shares& shares);

std::optional<double> mean_latency_seconds(const Shares& shares);

/// A pool gives it work and, as far as is known, pays for it.
bool is_paid(const Group& group);

/// Null if it has none.
const Pool* live_pool(const Group& group);

/// They point into the snapshot.
std::vector<const Device*> devices_of(const Snapshot& rig, std::size_t group);

double group_hashrate(const Snapshot& rig, std::size_t group);

/// Of the devices that report it, if any does.
std::optional<double> total_watts(const Snapshot& rig);

}  // namespace adit::watch
