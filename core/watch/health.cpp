#include "watch/health.hpp"

#include "console/text.hpp"
#include "watch/figures.hpp"
#include "watch/status_text.hpp"

#include <algorithm>

namespace adit::watch {

net::HttpReply health_reply(const Snapshot& rig) {
    std::string problems;
    for (const Device& device : rig.devices) {
        if (needs_attention(device) || device.state == State::paused) {
            problems += console::printable(device.label) + ": " + state_text(device) + '\n';
        } else if (device.is_stalled) {
            problems += console::printable(device.label) + ": not hashing (" + state_text(device) + ")\n";
        }
    }
    for (const std::string& label : rig.unserved) {
        problems += label + ": no plugin can serve it\n";
    }
    for (const Group& group : rig.groups) {
        if (!group.live_pool) {
            problems += group.algorithm + ": no pool\n";
        } else if (const std::string& text = group.problem.empty() ? group.doubt : group.problem;
                   !text.empty()) {
            problems += group.algorithm + ": " + console::printable(text) + '\n';
        }
    }
    if (std::ranges::all_of(rig.devices, has_failed)) {
        return {503, "failing\n" + problems};
    }
    return {200, problems.empty() ? "ok\n" : "degraded\n" + problems};
}

}  // namespace adit::watch
