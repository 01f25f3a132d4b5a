#pragma once

#include "net/event_loop.hpp"
#include "rig/rig.hpp"
#include "watch/snapshot.hpp"

#include <memory>

namespace adit::watch {

/// Serves the dashboard, the HTTP API and ethminer's JSON-RPC on one port, for as long as it lives.
/// The rig must outlive it, and must not destroy it from within a call.
class ApiServer {
public:
    /// settings.bind must be set. Logs the address. Throws std::runtime_error if it cannot listen.
    ApiServer(net::EventLoop& loop, const rig::Api& settings, Rig& rig);
    ~ApiServer();

    std::uint16_t port() const;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace adit::watch
