// TLS certificates made at run time, so that none is committed and none expires.
#pragma once

#include <memory>
#include <string>

struct evp_pkey_st;
struct x509_st;

namespace adit::test {

class Certificate {
public:
    /// Self-signed, and able to issue others.
    static Certificate authority();

    /// The names are as OpenSSL writes them: "DNS:localhost,IP:127.0.0.1".
    static Certificate self_signed(const std::string& names);

    /// With a negative number of days it has expired.
    Certificate issue(const std::string& names, int days = 2) const;

    std::string pem() const;

    /// Its SHA-256 in hex.
    std::string fingerprint() const;

    x509_st* x509() const { return x509_.get(); }
    evp_pkey_st* key() const { return key_.get(); }

private:
    Certificate(const std::string& names, const Certificate* issuer, int days);

    std::shared_ptr<evp_pkey_st> key_;
    std::shared_ptr<x509_st> x509_;
};

inline const std::string loopback_names = "DNS:localhost,IP:127.0.0.1,IP:::1";

}  // namespace adit::test
