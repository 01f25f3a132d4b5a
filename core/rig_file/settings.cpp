#include "rig_file/settings.hpp"

#include "base/text.hpp"
#include "pools/dialects/dialect.hpp"

#include <fmt/core.h>

namespace adit::rig_file {

Endpoint parse_bind(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    const bool bare = colon == std::string_view::npos;
    const std::string_view host_text = bare ? "127.0.0.1" : text.substr(0, colon);
    const auto host = pools::parse_host(host_text);
    const auto port = parse_number<std::uint16_t>(text.substr(bare ? 0 : colon + 1));
    if (!host || !port || (host->find(':') != std::string::npos && !host_text.starts_with('['))) {
        throw Error("expected a port, or a host and port such as 127.0.0.1:4067 or [::1]:4067");
    }
    return {.host = *host, .port = *port};
}

void check_schemes(std::optional<algorithms::Algorithm> algorithm,
                   const std::vector<pools::PoolSettings>& list) {
    for (const pools::PoolSettings& pool : list) {
        if (const auto mistake =
                algorithm ? pools::scheme_mistake(pool.url.protocol, *algorithm) : std::nullopt) {
            throw Error(fmt::format("{}: {}", pools::display_name(pool.url), *mistake));
        }
    }
}

}  // namespace adit::rig_file
