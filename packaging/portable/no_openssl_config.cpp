// The OpenSSL that is linked in would read its settings, which can name code to load, from a path of the
// build machine. On another machine anyone might own that path.
#include <openssl/crypto.h>

namespace {

[[gnu::constructor]] void skip_openssl_config() {
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);
}

}  // namespace
