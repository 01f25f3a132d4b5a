#include "watch/figures.hpp"

namespace adit::watch {

static_assert(state_names.size() == static_cast<std::size_t>(State::missing) + 1);

std::string_view name_of(State state) {
    return state_names.at(static_cast<std::size_t>(state));
}

bool has_failed(const Device& device) {
    return device.state == State::out_of_memory || device.state == State::quarantined ||
           device.state == State::missing;
}

bool needs_attention(const Device& device) {
    return has_failed(device) || device.state == State::too_hot;
}

std::optional<double> hashes_per_joule(const Device& device) {
    const double watts = device.sensors.power_watts.value_or(0);
    return watts > 0 && device.hashrate > 0 ? std::optional(device.hashrate / watts) : std::nullopt;
}

std::array<std::pair<std::string_view, std::uint64_t>, 4> counts_by_result(const Shares& shares) {
    return {{{"accepted", shares.accepted},
             {"stale", shares.stale},
             {"rejected", shares.rejected},
             {"unanswered", shares.unanswered}}};
}

std::optional<double> mean_latency_seconds(const Shares& shares) {
    if (shares.answers == 0) {
        return std::nullopt;
    }
    return std::chrono::duration<double>(shares.total_latency).count() / static_cast<double>(shares.answers);
}

bool is_paid(const Group& group) {
    return group.live_pool && group.problem.empty();
}

const Pool* live_pool(const Group& group) {
    return group.live_pool ? &group.pools.at(*group.live_pool) : nullptr;
}

std::vector<const Device*> devices_of(const Snapshot& rig, std::size_t group) {
    std::vector<const Device*> members;
    for (const Device& device : rig.devices) {
        if (device.group == group) {
            members.push_back(&device);
        }
    }
    return members;
}

double group_hashrate(const Snapshot& rig, std::size_t group) {
    double sum = 0;
    for (const Device* device : devices_of(rig, group)) {
        sum += device->hashrate;
    }
    return sum;
}

std::optional<double> total_watts(const Snapshot& rig) {
    std::optional<double> sum;
    for (const Device& device : rig.devices) {
        if (device.sensors.power_watts) {
            sum = sum.value_or(0) + *device.sensors.power_watts;
        }
    }
    return sum;
}

}  // namespace adit::watch
