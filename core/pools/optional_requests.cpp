#include "pools/optional_requests.hpp"

#include <utility>

namespace adit::pools {
namespace {

/// A pool that hangs up on a request does so at once.
constexpr std::chrono::seconds longest_reaction{2};

}  // namespace

bool OptionalRequests::allows(OptionalMethod method) const {
    return !refused_.contains(method) && !refused_for_now_.contains(method) && !suspected_.contains(method);
}

void OptionalRequests::record(const OptionalRequest& request, Time now) {
    switch (request.state) {
        using enum OptionalRequest::State;
        case sent:
            unanswered_.try_emplace(request.method, now);
            break;
        case taken:
            unanswered_.erase(request.method);
            break;
        case refused:
            // Reports come every minute, and some pools count errors. A subscription comes once.
            if (request.method == OptionalMethod::hashrate) {
                refused_for_now_.insert(request.method);
            }
            break;
        case unknown_to_pool:
            refused_.insert(request.method);
            break;
    }
}

bool OptionalRequests::suspect_unanswered() {
    for (const auto& [method, time] : unanswered_) {
        suspected_.insert(method);
    }
    return !unanswered_.empty();
}

void OptionalRequests::on_hang_up(Time now) {
    // Once may be chance, since many pools never answer these requests.
    const auto last_time = std::exchange(hung_up_on_, {});
    for (const auto& [method, time] : unanswered_) {
        if (now - time <= longest_reaction) {
            (last_time.contains(method) ? refused_ : hung_up_on_).insert(method);
        }
    }
}

}  // namespace adit::pools
