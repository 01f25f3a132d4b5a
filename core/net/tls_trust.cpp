#include "net/tls_trust.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <cstdlib>
#include <fstream>
#include <stdexcept>

namespace adit::net {
namespace {

void require(bool succeeded, const std::string& problem) {
    ERR_clear_error();
    if (!succeeded) {
        throw std::runtime_error{problem};
    }
}

int check_fingerprint(X509_STORE_CTX* store, void* expected) {
    Hash256 digest{};
    const bool matches =
        X509_digest(X509_STORE_CTX_get0_cert(store), EVP_sha256(), digest.data(), nullptr) == 1 &&
        digest == *static_cast<const Hash256*>(expected);
    X509_STORE_CTX_set_error(store, matches ? X509_V_OK : X509_V_ERR_APPLICATION_VERIFICATION);
    return matches ? 1 : 0;
}

void load_file(SSL_CTX* context, const std::string& path) {
    require(SSL_CTX_load_verify_file(context, path.c_str()) == 1,
            "cannot load a PEM certificate from " + path);
}

/// Finds the system's file of trusted certificates. The path is empty if there is none.
std::string system_bundle() {
    if (const char* chosen = std::getenv("SSL_CERT_FILE")) {
        return chosen;
    }
    for (const char* path : {"/etc/ssl/certs/ca-certificates.crt",                 // Debian, Arch, Gentoo
                             "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora, RHEL
                             "/etc/ssl/ca-bundle.pem",                             // SUSE
                             "/etc/ssl/cert.pem"}) {
        if (std::ifstream{path}.is_open()) {
            return path;
        }
    }
    return {};
}

/// OpenSSL's default paths are of no use: the packages bring their own OpenSSL, with the build machine's
/// paths.
void load_system_store(SSL_CTX* context) {
    if (const std::string bundle = system_bundle(); !bundle.empty()) {
        load_file(context, bundle);
    }
    const char* chosen = std::getenv("SSL_CERT_DIR");
    const std::string folder = chosen != nullptr ? chosen : "/etc/ssl/certs";
    require(folder.empty() || SSL_CTX_load_verify_dir(context, folder.c_str()) == 1,
            "cannot use the certificates in " + folder);
}

}  // namespace

TlsTrust::TlsTrust(std::string ca_file, std::optional<Hash256> fingerprint)
    : ca_file_{std::move(ca_file)}, fingerprint_{fingerprint}, context_{nullptr, SSL_CTX_free} {}

TlsTrust::Context TlsTrust::make_context() {
    Context context{SSL_CTX_new(TLS_client_method()), SSL_CTX_free};
    require(context && SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION) == 1,
            "cannot set up TLS");
    SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
    if (fingerprint_) {
        SSL_CTX_set_cert_verify_callback(context.get(), check_fingerprint, &*fingerprint_);
    } else if (ca_file_.empty()) {
        load_system_store(context.get());
    } else {
        load_file(context.get(), ca_file_);
        // Whatever the file holds is trusted, root or not.
        X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context.get()), X509_V_FLAG_PARTIAL_CHAIN);
    }
    return context;
}

SSL* TlsTrust::new_session(const std::string& host) {
    if (!context_) {
        context_ = make_context();
    }
    std::unique_ptr<SSL, void (*)(SSL*)> session{SSL_new(context_.get()), SSL_free};
    require(session != nullptr, "cannot set up TLS");
    auto* checks = SSL_get0_param(session.get());
    X509_VERIFY_PARAM_set_hostflags(checks, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    // An IP address is checked as one, and is never sent as a server name (RFC 6066).
    const auto name = host.substr(0, host.find_last_not_of('.') + 1);
    require(X509_VERIFY_PARAM_set1_ip_asc(checks, host.c_str()) == 1 ||
                (!name.empty() && X509_VERIFY_PARAM_set1_host(checks, name.data(), name.size()) == 1 &&
                 SSL_set_tlsext_host_name(session.get(), name.c_str()) == 1),
            "cannot use the host's name for TLS");
    return session.release();
}

std::string TlsTrust::refusal(const SSL* session) {
    const auto result = SSL_get_verify_result(session);
    switch (result) {
        case X509_V_OK:
            return {};
        case X509_V_ERR_APPLICATION_VERIFICATION:
            return "it does not have the fingerprint given for this pool";
        case X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT:
        case X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN:
        case X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY:
            return std::string{X509_verify_cert_error_string(result)} +
                   " (to trust it, give the pool a ca_file or a fingerprint)";
        default:
            return X509_verify_cert_error_string(result);
    }
}

}  // namespace adit::net
