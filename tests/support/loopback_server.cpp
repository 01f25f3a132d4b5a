#include "support/loopback_server.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <csignal>

namespace adit::test {
namespace {

Descriptor new_socket(int family) {
    Descriptor result(checked(socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0), "socket"));
    const int on = 1;
    setsockopt(result.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    return result;
}

/// Gives a new socket, and the address to bind or connect it to, to the call.
Descriptor socket_at(Loopback address, std::uint16_t port, int (*call)(int, const sockaddr*, socklen_t)) {
    const bool ipv6 = address == Loopback::ipv6;
    Descriptor result = new_socket(ipv6 ? AF_INET6 : AF_INET);
    const sockaddr_in v4{
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const sockaddr_in6 v6{.sin6_family = AF_INET6, .sin6_port = htons(port), .sin6_addr = in6addr_loopback};
    checked(ipv6 ? call(result.get(), reinterpret_cast<const sockaddr*>(&v6), sizeof v6)
                 : call(result.get(), reinterpret_cast<const sockaddr*>(&v4), sizeof v4),
            "loopback address");
    return result;
}

/// Never listens. It holds a free port for both kinds of address, so that a client that tries both for
/// "localhost" cannot meet a stranger.
Descriptor reserve_port() {
    if (!has_ipv6_loopback()) {
        return socket_at(Loopback::ipv4, 0, bind);
    }
    Descriptor result = new_socket(AF_INET6);
    const int off = 0;
    setsockopt(result.get(), IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof off);
    const sockaddr_in6 any{.sin6_family = AF_INET6};
    checked(bind(result.get(), reinterpret_cast<const sockaddr*>(&any), sizeof any), "bind");
    return result;
}

std::uint16_t port_of(const Descriptor& socket) {
    // The port is at the same offset in both kinds of address.
    sockaddr_in6 address{};
    socklen_t size = sizeof address;
    checked(getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address), &size), "getsockname");
    return ntohs(address.sin6_port);
}

/// For this thread and those that it starts. Ignoring SIGPIPE instead would pass to the program under test.
void block_signals() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
}

}  // namespace

LoopbackServer::LoopbackServer(Loopback address, std::function<void(Connection&)> serve)
    : address_(address),
      serve_(std::move(serve)),
      reservation_(reserve_port()),
      port_(port_of(reservation_)) {}

LoopbackServer::~LoopbackServer() {
    close();
}

void LoopbackServer::listen() {
    if (listener_) {
        return;
    }
    listener_.emplace(socket_at(address_, port_, bind));
    checked(::listen(listener_->get(), SOMAXCONN), "listen");
    acceptor_ = std::jthread([this] { accept_clients(); });
}

void LoopbackServer::close() {
    if (!listener_) {
        return;
    }
    shutdown(listener_->get(), SHUT_RDWR);
    acceptor_.join();
    listener_.reset();
    for (const Client& client : clients_) {
        client.connection.drop();
    }
    clients_.clear();
}

void LoopbackServer::accept_clients() {
    block_signals();
    while (true) {
        Descriptor socket(accept4(listener_->get(), nullptr, nullptr, SOCK_CLOEXEC));
        if (socket.get() < 0) {
            if (errno == ECONNABORTED || errno == EINTR) {
                continue;
            }
            return;
        }
        clients_.remove_if([](const Client& client) { return client.finished.load(); });
        Client& client = clients_.emplace_back(std::move(socket));
        client.thread = std::jthread([this, &client] {
            serve_(client.connection);
            client.connection.drop();
            client.finished = true;
        });
    }
}

bool has_ipv6_loopback() {
    try {
        socket_at(Loopback::ipv6, 0, bind);
        return true;
    } catch (const std::system_error&) {
        return false;
    }
}

Descriptor connect_to_loopback(std::uint16_t port) {
    return socket_at(Loopback::ipv4, port, connect);
}

}  // namespace adit::test
