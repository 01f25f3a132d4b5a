// Host names and IP addresses.
#pragma once

#include "net/event_loop.hpp"
#include "os/network.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace adit::net {

/// Writes host:port, with brackets around an IPv6 address.
std::string authority(std::string_view host, std::uint16_t port);

/// Whether the text is an IPv6 address, without brackets and without a zone.
bool is_ipv6_address(const std::string& text);

/// Looks a name up on a thread that nothing waits for. Asio's resolver does not fit here: one stuck lookup
/// would hold up every other lookup, and the destruction of the loop.
class HostLookup {
public:
    using Handler = std::function<void(const os::LookupResult&)>;

    /// The handler runs on the loop unless this object is destroyed first. The handler may destroy it.
    HostLookup(EventLoop& loop, std::function<os::LookupResult()> look_up, Handler handler);
    ~HostLookup();

    HostLookup(const HostLookup&) = delete;
    HostLookup& operator=(const HostLookup&) = delete;

private:
    struct Shared;
    std::shared_ptr<Shared> shared_;
};

}  // namespace adit::net
