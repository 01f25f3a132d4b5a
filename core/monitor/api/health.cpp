#include "monitor/api/replies.hpp"

#include "base/text.hpp"
#include "monitor/status_text.hpp"
#include "monitor/status_values.hpp"

#include <algorithm>

namespace adit::monitor {

net::HttpReply health_reply(const mining::RigStatus& rig) {
    std::string problems;
    for (const mining::CardStatus& device : rig.devices) {
        if (needs_attention(device) ||
            (device.state == mining::CardState::paused && !device.is_off_schedule)) {
            problems += printable(device.label) + ": " + state_text(device) + '\n';
        } else if (device.is_stalled) {
            problems += printable(device.label) + ": not hashing (" + state_text(device) + ")\n";
        }
        if (!device.control.problem.empty()) {
            problems += printable(device.label + ": " + device.control.problem) + '\n';
        }
    }
    for (const std::string& label : rig.unserved) {
        problems += label + ": no plugin can serve it\n";
    }
    for (const mining::GroupStatus& group : rig.groups) {
        if (!group.live_pool) {
            problems += group.name + ": no pool\n";
        } else if (const std::string& text = group.problem.empty() ? group.doubt : group.problem;
                   !text.empty()) {
            problems += group.name + ": " + printable(text) + '\n';
        }
    }
    if (std::ranges::all_of(rig.devices, has_failed)) {
        return {503, "failing\n" + problems};
    }
    return {200, problems.empty() ? "ok\n" : "degraded\n" + problems};
}

}  // namespace adit::monitor
