// What each service takes, and what its replies mean.
#pragma once

#include "monitor/notify/event.hpp"
#include "net/http_post.hpp"
#include "rig_file/notify.hpp"

#include <vector>

namespace adit::monitor {

/// Names a target as the rig file's messages do, as in "notify[0] (discord)". It holds nothing of the URL.
std::string target_name(std::size_t place, const rig_file::NotifyTarget& target);

net::Route route_to(const rig_file::NotifyTarget& target);

/// Makes one message of all the events. If they are too long for the service, each is shortened.
net::HttpPost post_for(const rig_file::NotifyTarget& target, const std::vector<Event>& events, Time now);

struct Delivery {
    enum class Outcome {
        delivered,
        failed,   ///< The network or the service has a fault, or the service asks for a pause.
        refused,  ///< It will not pass until someone changes a setting.
        gone,     ///< The service asks never to be called at this URL again.
    };

    Outcome outcome = Outcome::failed;
    /// It quotes nothing of the reply, since servers echo the URL that they were called at.
    std::string problem;
    Duration wait{};  ///< How long the service wants to be left alone. It is at most a day.
};

Delivery judge(rig_file::NotifyFormat format, const net::PostResult& result);

}  // namespace adit::monitor
