#pragma once

#include "support/loopback_server.hpp"

#include <set>

namespace adit::test {

/// SOCKS5 (RFC 1928 and 1929). Whatever host is asked for, it connects to that port of 127.0.0.1.
class SocksProxy {
public:
    /// With a login, "user:password", it admits no other.
    explicit SocksProxy(std::string login = {});

    std::string url(const std::string& login = {}) const;

    /// Names as they came, and addresses as text.
    std::set<std::string> hosts_asked_for() const;

private:
    void serve(Connection& client);

    std::string login_;
    mutable std::mutex mutex_;
    std::set<std::string> hosts_;
    LoopbackServer server_;
};

}  // namespace adit::test
