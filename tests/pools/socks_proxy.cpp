#include "pools/socks_proxy.hpp"

#include <arpa/inet.h>

#include <array>

namespace adit::test {
namespace {

using namespace std::string_literals;

/// Its readers throw once the client has gone.
class Handshake {
public:
    explicit Handshake(Connection& client) : client_(client) {}

    bool admits(const std::string& login) {
        const char method = login.empty() ? '\0' : '\2';
        if (byte() != 5 || counted().find(method) == std::string::npos) {
            client_.send("\5\xff");
            return false;
        }
        client_.send("\5"s + method);
        if (login.empty()) {
            return true;
        }
        const bool known_version = byte() == 1;
        const std::string user = counted();
        const bool right = known_version && user + ":" + counted() == login;
        client_.send(right ? "\1\0"s : "\1\1"s);
        return right;
    }

    std::string host() {
        if (take(3) != "\5\1\0"s) {
            throw std::runtime_error("not a CONNECT");
        }
        const std::size_t kind = byte();
        if (kind == 3) {
            return counted();
        }
        std::array<char, INET6_ADDRSTRLEN> text{};
        return inet_ntop(kind == 1 ? AF_INET : AF_INET6, take(kind == 1 ? 4 : 16).data(), text.data(),
                         text.size());
    }

    std::uint16_t port() {
        const std::size_t high = byte();
        return static_cast<std::uint16_t>(high << 8U | byte());
    }

private:
    std::string take(std::size_t size) {
        while (buffer_.size() < size) {
            if (!client_.read(buffer_)) {
                throw std::runtime_error("the client has gone");
            }
        }
        std::string bytes = buffer_.substr(0, size);
        buffer_.erase(0, size);
        return bytes;
    }

    std::size_t byte() { return static_cast<unsigned char>(take(1)[0]); }
    std::string counted() { return take(byte()); }

    Connection& client_;
    std::string buffer_;
};

void relay(Connection& from, Connection& to) {
    for (std::string bytes; from.read(bytes); bytes.clear()) {
        to.send(bytes);
    }
    to.drop();
}

}  // namespace

SocksProxy::SocksProxy(std::string login)
    : login_(std::move(login)), server_(Loopback::ipv4, [this](Connection& client) { serve(client); }) {
    server_.listen();
}

std::string SocksProxy::url(const std::string& login) const {
    return "socks5://" + login + (login.empty() ? "" : "@") + "127.0.0.1:" + std::to_string(server_.port());
}

std::set<std::string> SocksProxy::hosts_asked_for() const {
    const std::scoped_lock lock(mutex_);
    return hosts_;
}

void SocksProxy::serve(Connection& client) {
    const auto reply = [&](char code) { client.send("\5"s + code + "\0\1\0\0\0\0\0\0"s); };
    try {
        if (Handshake handshake(client); handshake.admits(login_)) {
            const std::string host = handshake.host();
            Connection pool(connect_to_loopback(handshake.port()));
            {
                const std::scoped_lock lock(mutex_);
                hosts_.insert(host);
            }
            reply('\0');
            const std::jthread back([&] { relay(pool, client); });
            relay(client, pool);
        }
    } catch (const std::runtime_error&) {
        reply('\5');
    }
    client.flush();
}

}  // namespace adit::test
