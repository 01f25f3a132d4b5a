// Which certificates a pool may present.
#pragma once

#include "base/hash.hpp"

#include <openssl/types.h>

#include <memory>
#include <optional>
#include <string>

namespace adit::net {

class TlsTrust {
public:
    /// A fingerprint alone decides if there is one. Otherwise the chain must lead to ca_file, or to the
    /// system's store if that is empty, and the certificate must name the host.
    TlsTrust(std::string ca_file, std::optional<Hash256> fingerprint);

    TlsTrust(const TlsTrust&) = delete;
    TlsTrust& operator=(const TlsTrust&) = delete;

    /// A client for TLS 1.2 or later. The caller owns it, and must keep this alive through the handshake.
    /// Throws std::runtime_error if the certificates cannot be loaded.
    SSL* new_session(const std::string& host);

    /// Why the session's certificate was refused. Empty if it was not.
    static std::string refusal(const SSL* session);

private:
    using Context = std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)>;

    Context make_context();

    std::string ca_file_;
    std::optional<Hash256> fingerprint_;
    Context context_;  ///< made on first use and kept, since the system's store is slow to load
};

}  // namespace adit::net
