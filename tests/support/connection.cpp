#include "support/connection.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <array>
#include <thread>

namespace adit::test {

Connection::Connection(Descriptor socket)
    : socket_(std::move(socket)), wake_(checked(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "eventfd")) {
    const int on = 1;
    setsockopt(socket_.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

std::optional<std::string> Connection::accept_tls(const Certificate& certificate) {
    const std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
    SSL_CTX_use_certificate(context.get(), certificate.x509());
    SSL_CTX_use_PrivateKey(context.get(), certificate.key());
    tls_.reset(SSL_new(context.get()), SSL_free);
    SSL_set_fd(tls_.get(), socket_.get());
    if (SSL_accept(tls_.get()) != 1) {
        return std::nullopt;
    }
    const char* name = SSL_get_servername(tls_.get(), TLSEXT_NAMETYPE_host_name);
    return name != nullptr ? name : "";
}

bool Connection::read(std::string& buffer) {
    std::array<pollfd, 2> waits{
        {{.fd = socket_.get(), .events = POLLIN}, {.fd = wake_.get(), .events = POLLIN}}};
    while (waits[0].revents == 0) {
        if (!flush()) {
            return false;
        }
        poll(waits.data(), waits.size(), -1);
    }
    // Room for a whole TLS record, so that none is left half read where poll() cannot see it.
    std::array<char, SSL3_RT_MAX_PLAIN_LENGTH> bytes{};
    const ssize_t size = tls_ ? SSL_read(tls_.get(), bytes.data(), static_cast<int>(bytes.size()))
                              : recv(socket_.get(), bytes.data(), bytes.size(), 0);
    if (size > 0) {
        buffer.append(bytes.data(), static_cast<std::size_t>(size));
    }
    return size > 0;
}

bool Connection::flush() {
    std::string bytes;
    {
        const std::scoped_lock lock(mutex_);
        eventfd_t wakes = 0;
        eventfd_read(wake_.get(), &wakes);
        bytes.swap(queued_);
    }
    if (!trickle_) {
        return bytes.empty() || write(bytes);
    }
    for (const char& byte : bytes) {
        if (!write({&byte, 1})) {
            return false;
        }
        // Without a pause the client would find many bytes waiting at each read.
        std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    return true;
}

void Connection::send(std::string_view bytes) {
    const std::scoped_lock lock(mutex_);
    queued_ += bytes;
    eventfd_write(wake_.get(), 1);
}

void Connection::drop() const {
    shutdown(socket_.get(), SHUT_RDWR);
}

bool Connection::write(std::string_view bytes) {
    const ssize_t size = tls_ ? SSL_write(tls_.get(), bytes.data(), static_cast<int>(bytes.size()))
                              : ::send(socket_.get(), bytes.data(), bytes.size(), 0);
    return size == std::ssize(bytes);
}

}  // namespace adit::test
