#include "monitor/notify/services.hpp"

#include "base/text.hpp"
#include "monitor/notify/chat_text.hpp"
#include "net/tls_trust.hpp"
#include "os/computer.hpp"
#include "pools/secrets.hpp"

#include <fmt/core.h>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include <algorithm>
#include <array>

namespace adit::monitor {
namespace {

namespace json = boost::json;
using namespace std::chrono_literals;
using rig_file::NotifyFormat;

constexpr std::size_t longest_line = 400;

/// Discord takes 2,000 characters, Slack 3,000 in a section, and ntfy and Telegram 4,096. The rest is left
/// for the title.
std::size_t room_for_lines(NotifyFormat format) {
    if (format == NotifyFormat::discord) {
        return 1'850;
    }
    return format == NotifyFormat::slack ? 2'850 : 3'900;
}

std::string lines_of(const std::vector<Event>& events, std::size_t room, Time now) {
    const std::size_t each = std::clamp<std::size_t>(room / events.size(), 1, longest_line) - 1;
    std::vector<std::string> lines;
    for (const Event& event : events) {
        const Duration age = now - event.time;
        lines.push_back(
            harmless_line((age >= 2min ? span_text(age) + " ago: " : "") + event.text + ".", each));
    }
    return joined(lines, "\n");
}

json::value json_of(const Event& event, Time now) {
    constexpr std::array types{"trouble", "ended", "block", "exit", "test"};
    constexpr std::array parts{"rig", "pool", "card", "hashrate", "block"};
    return json::object{{"type", types.at(static_cast<std::size_t>(event.type))},
                        {"about", parts.at(static_cast<std::size_t>(event.subject.part))},
                        {"name", printable(event.subject.name)},
                        {"text", harmless_line(event.text + ".", longest_line)},
                        {"seconds_ago", std::chrono::floor<std::chrono::seconds>(now - event.time).count()}};
}

json::object discord_body(const std::string& text) {
    constexpr int suppress_embeds = 1 << 2;
    return {{"content", "```\n" + text + "\n```"},
            {"allowed_mentions", json::object{{"parse", json::array()}}},
            {"flags", suppress_embeds}};
}

/// The section is what the channel shows, and `text` is what a phone's notification does.
json::object slack_body(const std::string& text) {
    const json::object words{{"type", "plain_text"}, {"text", text}, {"emoji", false}};
    json::array blocks;
    blocks.emplace_back(json::object{{"type", "section"}, {"text", words}});
    return {{"text", text}, {"mrkdwn", false}, {"unfurl_links", false}, {"blocks", blocks}};
}

/// The server adds the parameters of the URL's query, such as chat_id, to these.
json::object telegram_body(const std::string& text) {
    return {{"text", "<pre>" + text + "</pre>"},
            {"parse_mode", "HTML"},
            {"link_preview_options", json::object{{"is_disabled", true}}}};
}

/// Without this, Discord answers before it has saved the message, and reports no failure to save it.
std::string with_confirmation(const std::string& path) {
    if (path.find("wait=") != std::string::npos) {
        return path;
    }
    return path + (path.find('?') == std::string::npos ? "?" : "&") + "wait=true";
}

std::map<std::string, std::string> common_headers(const rig_file::NotifyTarget& target) {
    std::map<std::string, std::string> headers{{"User-Agent", "adit/" ADIT_VERSION},
                                               {"Content-Type", "application/json"}};
    if (!target.token.empty()) {
        headers["Authorization"] = "Bearer " + target.token;
    } else if (!target.url.user.empty() || !target.url.password.empty()) {
        headers["Authorization"] = "Basic " + pools::basic_credentials(target.url);
    }
    return headers;
}

std::string header_of(const net::HttpReply& reply, const std::string& name) {
    const auto found = reply.headers.find(name);
    return found != reply.headers.end() ? found->second : "";
}

/// Any service may send Retry-After. Discord and Telegram also say it in the body, and Discord warns ahead.
Duration wait_asked_for(const net::HttpReply& reply) {
    std::vector<std::string> numbers{header_of(reply, "retry-after")};
    if (header_of(reply, "x-ratelimit-remaining") == "0") {
        numbers.push_back(header_of(reply, "x-ratelimit-reset-after"));
    }
    boost::system::error_code ignored;
    const json::value body = json::parse(reply.body, ignored);
    for (const char* pointer : {"/retry_after", "/parameters/retry_after"}) {
        if (const json::value* value = body.find_pointer(pointer, ignored)) {
            numbers.push_back(json::serialize(*value));
        }
    }
    std::chrono::duration<double> longest{};
    for (const std::string& number : numbers) {
        if (const double seconds = parse_number<double>(number).value_or(0); seconds > longest.count()) {
            longest = std::min<decltype(longest)>(1s * seconds, 24h);
        }
    }
    return std::chrono::ceil<Duration>(longest);
}

std::string_view advice_for(NotifyFormat format, unsigned status) {
    if (status < 400) {
        return "Adit follows no redirect, so give it the URL that this one leads to";
    }
    if (format == NotifyFormat::telegram && (status == 400 || status == 403)) {
        return "check chat_id, and that you have sent the bot /start or added it to the group";
    }
    if (status == 401 || status == 403) {
        return "the key in the URL, or the token, is wrong or lacks the right to post";
    }
    if (status == 404 || status == 410) {
        return "the URL is wrong, or its webhook or channel is gone";
    }
    return "check that `format` suits this URL";
}

}  // namespace

std::string target_name(std::size_t place, const rig_file::NotifyTarget& target) {
    return fmt::format("notify[{}] ({})", place, name_of(target.format));
}

net::Route route_to(const rig_file::NotifyTarget& target) {
    return {.host = target.url.host,
            .port = target.url.port,
            .proxy = target.proxy,
            .tls = target.url.tls ? std::make_shared<net::TlsTrust>(target.ca_file, std::nullopt) : nullptr,
            .connect_timeout = 15s};
}

net::HttpPost post_for(const rig_file::NotifyTarget& target, const std::vector<Event>& events, Time now) {
    const std::string rig = harmless_name(target.rig_name.empty() ? os::host_name() : target.rig_name);
    const std::string title = "Adit on " + rig;
    const std::string lines = lines_of(events, room_for_lines(target.format), now);
    const std::string text = title + "\n" + lines;
    net::HttpPost post{target.url.path.empty() ? "/" : target.url.path, common_headers(target), ""};
    switch (target.format) {
        case NotifyFormat::json: {
            json::array list;
            for (const Event& event : events) {
                list.push_back(json_of(event, now));
            }
            post.body = json::serialize(json::object{{"rig", rig}, {"text", text}, {"events", list}});
            break;
        }
        case NotifyFormat::ntfy: {
            const bool is_bad = std::ranges::any_of(events, [](const Event& event) {
                return event.type == Event::Type::trouble || event.type == Event::Type::exit;
            });
            post.headers["Content-Type"] = "text/plain; charset=utf-8";
            post.headers["Title"] = title;
            post.headers["Priority"] = is_bad ? "high" : "default";
            post.body = lines;
            break;
        }
        case NotifyFormat::discord:
            post.path = with_confirmation(post.path);
            post.body = json::serialize(discord_body(text));
            break;
        case NotifyFormat::slack:
            post.body = json::serialize(slack_body(text));
            break;
        case NotifyFormat::telegram:
            post.body = json::serialize(telegram_body(text));
            break;
    }
    return post;
}

Delivery judge(NotifyFormat format, const net::PostResult& result) {
    using enum Delivery::Outcome;
    if (!result.reply) {
        // The advice on certificates is worded for pools, which can also be given a fingerprint.
        const std::size_t advice = result.failure.find(" (to trust it");
        return {failed, result.failure.substr(0, advice) +
                            (advice != std::string::npos ? " (to trust it, set ca_file)" : "")};
    }
    const unsigned status = result.reply->status;
    const Duration wait = wait_asked_for(*result.reply);
    const std::string answer = fmt::format("the server answered with HTTP status {}", status);
    if (status / 100 == 2) {
        return {delivered, "", wait};
    }
    if (status == 429) {
        return {failed, answer + ": it has had too many messages", wait};
    }
    if (status < 200 || status == 408 || status >= 500) {
        return {failed, answer, wait};
    }
    // Discord bans an address that keeps calling a dead webhook. An owner's own server may only be
    // restarting.
    const bool is_chat = format != NotifyFormat::json && format != NotifyFormat::ntfy;
    return {is_chat && (status == 401 || status == 404 || status == 410) ? gone : refused,
            fmt::format("{}: {}", answer, advice_for(format, status)), wait};
}

}  // namespace adit::monitor
