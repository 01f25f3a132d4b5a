#include "monitor/status_values.hpp"

namespace adit::monitor {

static_assert(state_names.size() == static_cast<std::size_t>(mining::CardState::missing) + 1);

std::string_view name_of(mining::CardState state) {
    return state_names.at(static_cast<std::size_t>(state));
}

static_assert(pool_state_names.size() == static_cast<std::size_t>(pools::PoolState::dead) + 1);

std::string_view name_of(pools::PoolState state) {
    return pool_state_names.at(static_cast<std::size_t>(state));
}

bool has_failed(const mining::CardStatus& device) {
    return device.state == mining::CardState::out_of_memory ||
           device.state == mining::CardState::quarantined || device.state == mining::CardState::missing;
}

bool needs_attention(const mining::CardStatus& device) {
    return has_failed(device) || device.state == mining::CardState::too_hot;
}

std::optional<double> hashes_per_joule(const mining::CardStatus& device) {
    const double watts = device.sensors.power_watts.value_or(0);
    return watts > 0 && device.hashrate > 0 ? std::optional(device.hashrate / watts) : std::nullopt;
}

std::array<std::pair<std::string_view, std::uint64_t>, 4> counts_by_result(
    const mining::ShareCounts& shares) {
    return {{{"accepted", shares.accepted},
             {"stale", shares.stale},
             {"rejected", shares.rejected},
             {"unanswered", shares.unanswered}}};
}

std::optional<double> mean_latency_seconds(const mining::ShareCounts& shares) {
    if (shares.answers == 0) {
        return std::nullopt;
    }
    return std::chrono::duration<double>(shares.total_latency).count() / static_cast<double>(shares.answers);
}

bool is_paid(const mining::GroupStatus& group) {
    return group.live_pool && group.problem.empty();
}

const mining::PoolStatus* live_pool(const mining::GroupStatus& group) {
    return group.live_pool ? &group.pools.at(*group.live_pool) : nullptr;
}

std::vector<const mining::CardStatus*> devices_of(const mining::RigStatus& rig, std::size_t group) {
    std::vector<const mining::CardStatus*> members;
    for (const mining::CardStatus& device : rig.devices) {
        if (device.group == group) {
            members.push_back(&device);
        }
    }
    return members;
}

double group_hashrate(const mining::RigStatus& rig, std::size_t group) {
    double sum = 0;
    for (const mining::CardStatus* device : devices_of(rig, group)) {
        sum += device->hashrate;
    }
    return sum;
}

std::optional<double> total_watts(const mining::RigStatus& rig) {
    std::optional<double> sum;
    for (std::size_t group = 0; group < rig.groups.size(); ++group) {
        if (const auto watts = group_watts(rig, group)) {
            sum = sum.value_or(0) + *watts;
        }
    }
    return sum;
}

std::optional<double> group_watts(const mining::RigStatus& rig, std::size_t group) {
    std::optional<double> sum;
    for (const mining::CardStatus* device : devices_of(rig, group)) {
        if (device->sensors.power_watts) {
            sum = sum.value_or(0) + *device->sensors.power_watts;
        }
    }
    return sum;
}

std::optional<double> group_hashes_per_joule(const mining::RigStatus& rig, std::size_t group) {
    mining::CardStatus all;
    all.sensors.power_watts = group_watts(rig, group);
    for (const mining::CardStatus* device : devices_of(rig, group)) {
        all.hashrate += device->sensors.power_watts ? device->hashrate : 0;
    }
    return hashes_per_joule(all);
}

}  // namespace adit::monitor
