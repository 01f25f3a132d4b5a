#pragma once

#include "net/event_loop.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace adit::net {

/// Exchanges lines with one client at a time, on a free port of 127.0.0.1. A new client replaces the last.
class LineServer {
public:
    /// The handler must not destroy the server.
    LineServer(EventLoop& loop, std::function<void(std::string_view line)> on_line);
    ~LineServer();

    std::uint16_t port() const;

    /// Sends the line with a line end added. It does nothing while there is no client.
    void send(std::string line);

private:
    struct Impl;
    std::shared_ptr<Impl> impl_;
};

}  // namespace adit::net
