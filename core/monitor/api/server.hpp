#pragma once

#include "mining/status.hpp"
#include "net/event_loop.hpp"
#include "rig_file/settings.hpp"

#include <memory>

namespace adit::monitor {

/// Serves the dashboard, the HTTP API and ethminer's JSON-RPC on one port, for as long as it lives.
/// The rig must outlive it, and must not destroy it from within a call.
class ApiServer {
public:
    /// Listens at settings.bind, which must be set, and logs the address. Throws std::runtime_error if it
    /// cannot listen.
    ApiServer(net::EventLoop& loop, const rig_file::Api& settings, mining::RigControl& rig);
    ~ApiServer();

    std::uint16_t port() const;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace adit::monitor
