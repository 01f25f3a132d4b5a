#pragma once

#include "support/connection.hpp"

#include <cstdint>
#include <functional>
#include <list>
#include <thread>

namespace adit::test {

enum class Loopback { ipv4, ipv6 };

/// Serves each client on a thread of its own, on a free port that stays its own while it does not listen.
class LoopbackServer {
public:
    LoopbackServer(Loopback address, std::function<void(Connection&)> serve);
    ~LoopbackServer();

    std::uint16_t port() const { return port_; }

    void listen();

    /// Drops every client and waits for their threads. Connections are refused until listen().
    void close();

private:
    struct Client {
        explicit Client(Descriptor socket) : connection(std::move(socket)) {}
        Connection connection;
        std::atomic<bool> finished = false;
        std::jthread thread;
    };

    void accept_clients();

    Loopback address_;
    std::function<void(Connection&)> serve_;
    Descriptor reservation_;
    std::uint16_t port_;
    std::optional<Descriptor> listener_;
    std::list<Client> clients_;
    std::jthread acceptor_;
};

bool has_ipv6_loopback();

/// Connects to a port of 127.0.0.1. Throws std::system_error.
Descriptor connect_to_loopback(std::uint16_t port);

}  // namespace adit::test
