#include "support/certificate.hpp"

#include "base/hash.hpp"

#include <openssl/ec.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <atomic>
#include <stdexcept>

namespace adit::test {
namespace {

void require(bool done) {
    if (!done) {
        throw std::runtime_error("OpenSSL could not make a certificate");
    }
}

void add_extension(X509* certificate, int kind, const std::string& value) {
    const std::shared_ptr<X509_EXTENSION> extension(
        X509V3_EXT_conf_nid(nullptr, nullptr, kind, value.c_str()), X509_EXTENSION_free);
    require(extension && X509_add_ext(certificate, extension.get(), -1) == 1);
}

}  // namespace

Certificate::Certificate(const std::string& names, const Certificate* issuer, int days)
    : key_(EVP_EC_gen("P-256"), EVP_PKEY_free), x509_(X509_new(), X509_free) {
    require(key_ && x509_);
    static std::atomic<long> made = 0;
    const long serial = ++made;
    const std::string subject = "Test certificate " + std::to_string(serial);
    const Certificate& signer = issuer != nullptr ? *issuer : *this;
    constexpr long day = 24 * 60 * 60;

    X509_set_version(x509(), X509_VERSION_3);
    ASN1_INTEGER_set(X509_get_serialNumber(x509()), serial);
    X509_gmtime_adj(X509_getm_notBefore(x509()), -30 * day);
    X509_gmtime_adj(X509_getm_notAfter(x509()), days * day);
    X509_set_pubkey(x509(), key());
    X509_NAME_add_entry_by_txt(X509_get_subject_name(x509()), "CN", MBSTRING_ASC,
                               reinterpret_cast<const unsigned char*>(subject.c_str()), -1, -1, 0);
    X509_set_issuer_name(x509(), X509_get_subject_name(signer.x509()));
    if (names.empty()) {
        add_extension(x509(), NID_basic_constraints, "critical,CA:TRUE");
    } else {
        add_extension(x509(), NID_subject_alt_name, names);
    }
    require(X509_sign(x509(), signer.key(), EVP_sha256()) > 0);
}

Certificate Certificate::authority() {
    return self_signed("");
}

Certificate Certificate::self_signed(const std::string& names) {
    return {names, nullptr, 2};
}

Certificate Certificate::issue(const std::string& names, int days) const {
    return {names, this, days};
}

std::string Certificate::pem() const {
    const std::shared_ptr<BIO> memory(BIO_new(BIO_s_mem()), BIO_free);
    require(memory && PEM_write_bio_X509(memory.get(), x509()) == 1);
    char* text = nullptr;
    const long size = BIO_get_mem_data(memory.get(), &text);
    return {text, static_cast<std::size_t>(size)};
}

std::string Certificate::fingerprint() const {
    Hash256 digest{};
    require(X509_digest(x509(), EVP_sha256(), digest.data(), nullptr) == 1);
    return to_hex(digest);
}

}  // namespace adit::test
