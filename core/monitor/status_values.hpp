// Values that the terminal view and the API both derive from the rig's status.
#pragma once

#include "mining/status.hpp"

#include <array>
#include <string_view>

namespace adit::monitor {

/// The states as the API spells them, in the order of mining::CardState.
inline constexpr std::array<std::string_view, 10> state_names{
    "starting", "idle",          "building",    "mining",   "paused",
    "too_hot",  "out_of_memory", "quarantined", "stopping", "missing"};

std::string_view name_of(mining::CardState state);

/// The same for pools::PoolState.
inline constexpr std::array<std::string_view, 5> pool_state_names{"standby", "connecting", "mining", "unpaid",
                                                                  "dead"};

std::string_view name_of(pools::PoolState state);

/// Returns whether the card cannot mine, though Adit keeps trying.
bool has_failed(const mining::CardStatus& device);

/// Returns whether the card has failed or is too hot.
bool needs_attention(const mining::CardStatus& device);

std::optional<double> hashes_per_joule(const mining::CardStatus& device);

/// Returns the four counts of shares, under the names that the API gives them.
std::array<std::pair<std::string_view, std::uint64_t>, 4> counts_by_result(const mining::ShareCounts& shares);

std::optional<double> mean_latency_seconds(const mining::ShareCounts& shares);

/// Returns whether a pool gives the group work and, as far as is known, pays for it.
bool is_paid(const mining::GroupStatus& group);

/// Returns the pool that gave the present job, or null if there is none.
const mining::PoolStatus* live_pool(const mining::GroupStatus& group);

/// Returns pointers to the cards of one group.
std::vector<const mining::CardStatus*> devices_of(const mining::RigStatus& rig, std::size_t group);

double group_hashrate(const mining::RigStatus& rig, std::size_t group);

/// Adds up the power of the cards that report it. Returns nothing if none does.
std::optional<double> total_watts(const mining::RigStatus& rig);
std::optional<double> group_watts(const mining::RigStatus& rig, std::size_t group);

/// Counts only the cards that report their power, including any that draw it without hashing.
std::optional<double> group_hashes_per_joule(const mining::RigStatus& rig, std::size_t group);

}  // namespace adit::monitor
