#include "rig_file/notify.hpp"

#include "base/text.hpp"
#include "rig_file/settings.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <array>

namespace adit::rig_file {

std::string_view name_of(NotifyFormat format) {
    constexpr auto names = std::to_array<std::string_view>({"json", "ntfy", "discord", "slack", "telegram"});
    return names.at(static_cast<std::size_t>(format));
}

pools::PoolUrl parse_notify_url(std::string_view text) {
    const std::string lower = lower_case(text);
    if (!lower.starts_with("http://") && !lower.starts_with("https://")) {
        throw Error("expected a URL that begins with https:// or http://");
    }
    try {
        return pools::parse_pool_url(text);
    } catch (const pools::UrlError& mistake) {
        throw Error(boost::replace_all_copy(std::string(mistake.what()), "pool URL", "URL"));
    }
}

NotifyFormat usual_format(std::string_view host) {
    using enum NotifyFormat;
    constexpr auto domains = std::to_array<std::pair<std::string_view, NotifyFormat>>({
        {".ntfy.sh", ntfy},
        {".discord.com", discord},
        {".discordapp.com", discord},
        {".hooks.slack.com", slack},
        {".api.telegram.org", telegram},
    });
    const std::string dotted = "." + std::string(host);
    for (const auto& [domain, format] : domains) {
        if (dotted.ends_with(domain)) {
            return format;
        }
    }
    return json;
}

std::optional<std::string> notify_mistake(const NotifyTarget& target) {
    const pools::PoolUrl& url = target.url;
    const auto path_has = [&](std::string_view part) { return url.path.find(part) != std::string::npos; };
    if (url.host.empty()) {
        return "needs a url";
    }
    if (!url.tls && usual_format(url.host) != NotifyFormat::json) {
        return "with http:// anyone on the way could read this service's key: write https://";
    }
    if (!url.tls && !target.ca_file.empty()) {
        return "ca_file needs a url that begins with https://";
    }
    if (!target.token.empty() && !(url.user.empty() && url.password.empty())) {
        return "give either a token or a login in the url, not both";
    }
    if (target.format == NotifyFormat::ntfy && (url.path.empty() || url.path.starts_with("/?"))) {
        return "the url of ntfy ends with your topic, as in https://ntfy.sh/TOPIC";
    }
    if (target.format == NotifyFormat::telegram && !(path_has("/sendMessage?") && path_has("chat_id="))) {
        return "the url of Telegram is https://api.telegram.org/botTOKEN/sendMessage?chat_id=CHAT";
    }
    return std::nullopt;
}

}  // namespace adit::rig_file
