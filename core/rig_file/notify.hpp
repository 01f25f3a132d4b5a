// The items of `notify`: where notifications go, and in which service's form.
#pragma once

#include "net/channel.hpp"
#include "pools/url.hpp"

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace adit::rig_file {

enum class NotifyFormat { json, ntfy, discord, slack, telegram };

std::string_view name_of(NotifyFormat format);

struct NotifyTarget {
    pools::PoolUrl url;  ///< All of it is a secret, since some services put the key into the host's name.
    NotifyFormat format = NotifyFormat::json;
    std::string rig_name;  ///< Empty means the computer's name.
    /// How long trouble must last before it is sent, and be over before its end is.
    std::chrono::milliseconds delay{60'000};
    std::string token;  ///< A secret, which is sent as a bearer token.
    std::string ca_file;
    std::optional<net::Socks5Proxy> proxy;

    bool operator==(const NotifyTarget&) const = default;
};

/// Reads an http:// or https:// URL. Throws Error, whose message does not quote it.
pools::PoolUrl parse_notify_url(std::string_view text);

/// Returns the format of the service that owns the host, or JSON for any other host.
NotifyFormat usual_format(std::string_view host);

/// Says what keeps the target from ever working, if anything does.
std::optional<std::string> notify_mistake(const NotifyTarget& target);

}  // namespace adit::rig_file
