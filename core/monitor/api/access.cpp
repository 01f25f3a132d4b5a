#include "monitor/api/access.hpp"

#include "base/text.hpp"

#include <openssl/crypto.h>
#include <openssl/sha.h>
#include <boost/asio/ip/address.hpp>

#include <array>

namespace adit::monitor {
namespace {

/// Nobody can register a name under these, so no foreign page is served from one.
constexpr std::array private_suffixes{".local", ".lan", ".home.arpa", ".internal", ".localdomain"};

bool is_address(const std::string& text, bool is_v6) {
    boost::system::error_code error;
    const auto address = boost::asio::ip::make_address(text, error);
    // Asio takes any text after a % as the name of a network interface.
    return !error && text.find('%') == std::string::npos && address.is_v6() == is_v6;
}

/// Compares digests, so that the time taken depends on neither the secret's length nor its text.
bool is_same_secret(std::string_view given, std::string_view secret) {
    const auto digest_of = [](std::string_view text) {
        std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
        SHA256(bytes_of(text).data(), text.size(), digest.data());
        return digest;
    };
    return CRYPTO_memcmp(digest_of(given).data(), digest_of(secret).data(), SHA256_DIGEST_LENGTH) == 0;
}

/// A link on another page may open the dashboard, which that page can then neither read nor frame.
bool opens_dashboard(const net::HttpRequest& request) {
    return request.method == "GET" && request.path == "/" && request.header("sec-fetch-dest") == "document";
}

}  // namespace

AccessPolicy::AccessPolicy(std::string token, const std::string& machine_name,
                           const std::vector<std::string>& further_names)
    : token_(std::move(token)), names_{"localhost", lower_case(machine_name)} {
    const std::string short_name = lower_case(machine_name.substr(0, machine_name.find('.')));
    names_.insert(short_name);
    for (const char* suffix : private_suffixes) {
        names_.insert(short_name + suffix);
    }
    for (const std::string& name : further_names) {
        names_.insert(lower_case(name));
    }
}

bool AccessPolicy::is_own_host(std::string host) const {
    if (const std::size_t last = host.find_last_not_of("0123456789");
        last != std::string::npos && host[last] == ':') {
        host.erase(last);
    }
    if (host.starts_with('[') && host.ends_with(']')) {
        return is_address(host.substr(1, host.size() - 2), /*is_v6=*/true);
    }
    return is_address(host, /*is_v6=*/false) || names_.contains(host) ||
           (host.ends_with('.') && names_.contains(host.substr(0, host.size() - 1)));
}

std::optional<net::HttpReply> AccessPolicy::refuse_reading(const net::HttpRequest& request) const {
    // Only a plain HTTP/1.0 tool names no host: a browser always does.
    const std::string host = lower_case(request.header("host").value_or("localhost"));
    if (!is_own_host(host)) {
        return {
            {403, "this rig does not answer to that host name: use its address, or list it in api.hosts\n"}};
    }
    const std::string origin = lower_case(request.header("origin").value_or("http://" + host));
    const std::string site = request.header("sec-fetch-site").value_or("none");
    if ((origin != "http://" + host && origin != "https://" + host) ||
        (site != "none" && site != "same-origin" && !opens_dashboard(request))) {
        return {{403, "requests from other web pages are refused\n"}};
    }
    return std::nullopt;
}

std::optional<net::HttpReply> AccessPolicy::refuse_command(const net::HttpRequest& request) const {
    if (token_.empty()) {
        return {{403, "the API is read-only, since the rig file sets no api.token\n"}};
    }
    constexpr std::string_view scheme = "bearer ";
    const std::string credentials = request.header("authorization").value_or("");
    if (!lower_case(credentials).starts_with(scheme) ||
        !is_same_secret(credentials.substr(scheme.size()), token_)) {
        return {{.status = 401,
                 .body = "this needs the header \"Authorization: Bearer\" with the rig's api.token\n",
                 .headers = {{"WWW-Authenticate", "Bearer"}}}};
    }
    return std::nullopt;
}

}  // namespace adit::monitor
