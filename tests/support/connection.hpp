#pragma once

#include "support/certificate.hpp"
#include "support/descriptor.hpp"

#include <atomic>
#include <mutex>
#include <optional>

struct ssl_st;

namespace adit::test {

/// A blocking socket, plain or TLS. One thread reads, and writes what any thread has queued while it waits.
class Connection {
public:
    explicit Connection(Descriptor socket);

    /// For the reading thread. Gives the name that the client asked for, which may be empty, or nothing if
    /// the handshake failed.
    std::optional<std::string> accept_tls(const Certificate& certificate);

    /// For the reading thread. Adds at least one byte, or returns false because the connection has ended.
    bool read(std::string& buffer);

    /// For the reading thread. Writes what is queued, and returns false if it cannot.
    bool flush();

    void send(std::string_view bytes);

    /// Sends each byte in a segment, and under TLS a record, of its own.
    void trickle(bool on) { trickle_ = on; }

    /// Ends the connection at once, with whatever is still queued unsent.
    void drop() const;

private:
    bool write(std::string_view bytes);

    Descriptor socket_;
    Descriptor wake_;
    std::shared_ptr<ssl_st> tls_;
    std::atomic<bool> trickle_ = false;
    std::mutex mutex_;
    std::string queued_;
};

}  // namespace adit::test
