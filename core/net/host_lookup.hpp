#pragma once

#include "net/event_loop.hpp"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace adit::net {

struct LookupResult {
    std::vector<std::string> addresses;  ///< numeric, in order of preference
    std::string error;                   ///< if there are none
};

/// Asks the system's resolver. It blocks, and cannot be interrupted.
LookupResult look_up_host(const std::string& host);

/// Looks a name up on a thread that nothing waits for. Asio's resolver would hold up the loop's destruction,
/// and every other lookup, for as long as one is stuck.
class HostLookup {
public:
    using Handler = std::function<void(const LookupResult&)>;

    /// The handler runs on the loop, unless this is destroyed first, and may itself destroy it.
    HostLookup(EventLoop& loop, std::function<LookupResult()> look_up, Handler handler);
    ~HostLookup();

    HostLookup(const HostLookup&) = delete;
    HostLookup& operator=(const HostLookup&) = delete;

private:
    struct Shared;
    std::shared_ptr<Shared> shared_;
};

}  // namespace adit::net
