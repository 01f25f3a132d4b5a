// Keeps passwords and access keys out of what a pool says, since some servers echo a request that they
// refuse.
#pragma once

#include "pools/url.hpp"

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace adit::pools {

/// Returns the login in Base64, as HTTP's basic authentication sends it.
std::string basic_credentials(const PoolUrl& url);

/// Knows the secrets of one pool: its password and basic credentials, a getwork URL's path, and its proxy's
/// password.
class Secrets {
public:
    explicit Secrets(const PoolUrl& url, std::string_view proxy_password = {});

    /// Returns the pool's words, cut short, with *** for each secret. A secret is found in any letter case,
    /// under the escapes of URLs, JSON and HTML, and when only a part of it is there.
    std::string quote(std::string_view words) const;

private:
    void add(std::string_view secret);
    bool is_secret(std::string_view text, std::size_t at, std::size_t size) const;
    /// Tells for each byte whether it belongs to a secret.
    std::vector<bool> find_in(std::string_view words) const;

    using Texts = std::set<std::string, std::less<>>;
    Texts short_secrets_;
    Texts pieces_;  ///< Every run of a few bytes in the longer secrets.
    Texts ends_;    ///< Their still shorter starts and ends, which count only where the text was cut.
};

}  // namespace adit::pools
