#pragma once

#include "base/hash.hpp"

#include <openssl/types.h>

#include <memory>
#include <optional>
#include <string>

namespace adit::net {

/// Decides which certificates a server may present.
class TlsTrust {
public:
    /// If a fingerprint is given, it alone decides. Otherwise the chain must lead to ca_file, or to the
    /// system's store if that is empty, and the certificate must name the host.
    TlsTrust(std::string ca_file, std::optional<Hash256> fingerprint);

    TlsTrust(const TlsTrust&) = delete;
    TlsTrust& operator=(const TlsTrust&) = delete;

    /// Makes a client session for TLS 1.2 or later, which the caller owns. This object must outlive the
    /// handshake. Throws std::runtime_error if the certificates cannot be loaded.
    SSL* new_session(const std::string& host);

    /// Says why the session's certificate was refused. The text is empty if it was not.
    static std::string refusal(const SSL* session);

private:
    using Context = std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)>;

    Context make_context();

    std::string ca_file_;
    std::optional<Hash256> fingerprint_;
    Context context_;  ///< It is made on first use and kept, since the system's store is slow to load.
};

}  // namespace adit::net
