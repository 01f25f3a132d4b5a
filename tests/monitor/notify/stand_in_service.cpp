// The sources are Discord's "Execute Webhook" and "Rate Limits", Slack's pages on incoming webhooks, text
// objects and rate limits, Telegram's Bot API with its server's source, and ntfy's "Publishing".
#include "monitor/notify/stand_in_service.hpp"

#include <fmt/core.h>
#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <sstream>

namespace adit::test {
namespace {

namespace json = boost::json;
using Request = StandInService::Request;
using Reply = StandInService::Reply;

const std::map<std::string, std::string> paths{{"json", "/hook/" + url_key},
                                               {"ntfy", "/" + url_key},
                                               {"discord", "/api/webhooks/1/" + url_key},
                                               {"slack", "/services/T0/B0/" + url_key},
                                               {"telegram", "/bot1:" + url_key + "/sendMessage?chat_id=-42"}};

std::optional<Request> read_request(Connection& connection) {
    std::string bytes;
    while (bytes.find("\r\n\r\n") == std::string::npos) {
        if (!connection.read(bytes)) {
            return std::nullopt;
        }
    }
    const std::size_t body_start = bytes.find("\r\n\r\n") + 4;
    std::istringstream head(bytes.substr(0, body_start));
    Request request;
    std::string method;
    std::string line;
    std::getline(head >> method >> request.target, line);
    while (std::getline(head, line, '\r') && line.find(": ") != std::string::npos) {
        std::string name = line.substr(0, line.find(": "));
        std::ranges::transform(name, name.begin(), [](char c) { return static_cast<char>(std::tolower(c)); });
        request.headers[name] = line.substr(name.size() + 2);
        head.ignore();
    }
    while (bytes.size() < body_start + std::stoul(request.headers.at("content-length"))) {
        if (!connection.read(bytes)) {
            return std::nullopt;
        }
    }
    request.body = bytes.substr(body_start);
    return method == "POST" ? std::optional(request) : std::nullopt;
}

/// Returns an empty text unless the body is JSON and has a string at that place.
std::string string_at(const Request& request, const char* pointer) {
    boost::system::error_code error;
    const json::value body = json::parse(request.body, error);
    const json::value* value = body.find_pointer(pointer, error);
    const bool is_json = request.headers.at("content-type").starts_with("application/json");
    return is_json && value != nullptr && value->is_string() ? std::string(value->as_string()) : "";
}

Reply take_discord(Request& request) {
    request.text = string_at(request, "/content") + string_at(request, "/embeds/0/description");
    if (request.text.empty() || request.text.size() > 2000) {
        return {400, R"({"message": "Invalid Form Body", "code": 50035})"};
    }
    return request.target.ends_with("?wait=true") ? Reply{200, R"({"id": "1"})"} : Reply{204};
}

Reply take_slack(Request& request) {
    request.text = string_at(request, "/blocks/0/text/text");
    if (string_at(request, "/text").empty()) {
        return {400, "no_text"};
    }
    return request.text.empty() || request.text.size() > 3000 ? Reply{400, "invalid_blocks"}
                                                              : Reply{200, "ok"};
}

Reply take_telegram(Request& request) {
    std::string text = string_at(request, "/text");
    if (string_at(request, "/parse_mode") == "HTML" && text.starts_with("<pre>") &&
        text.ends_with("</pre>")) {
        text = text.substr(5, text.size() - 11);
    }
    request.text = text;
    if (text.empty() || text.size() > 4096 || text.find_first_of("<>&") != std::string::npos) {
        return {400, R"({"ok":false,"error_code":400,"description":"Bad Request: can't parse entities"})"};
    }
    return {200, R"({"ok":true,"result":{"message_id":1}})"};
}

/// A longer message would become an attachment, which a server that has no room for those refuses.
Reply take_ntfy(Request& request) {
    request.text = request.headers["title"] + "\n" + request.body;
    return request.body.size() > 4096 ? Reply{400, R"({"code":40014,"http":400})"}
                                      : Reply{200, R"({"id":"1","event":"message"})"};
}

Reply take_json(Request& request) {
    request.text = string_at(request, "/text");
    return {request.text.empty() ? 400 : 204};
}

}  // namespace

StandInService::StandInService(std::string format, std::function<double()> seconds,
                               std::optional<Certificate> certificate)
    : format_(std::move(format)),
      seconds_(std::move(seconds)),
      certificate_(std::move(certificate)),
      server_(Loopback::ipv4, [this](Connection& connection) { serve(connection); }) {
    server_.listen();
}

double StandInService::real_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::string StandInService::url() const {
    return fmt::format("http{}://127.0.0.1:{}{}", certificate_ ? "s" : "", server_.port(), paths.at(format_));
}

std::string StandInService::item(const std::string& keys) const {
    return fmt::format("{{url: '{}', format: {}, rig_name: shed{}}}", url(), format_, keys);
}

void StandInService::answer_next(Reply reply) {
    const std::scoped_lock lock(mutex_);
    scripted_.push_back(std::move(reply));
}

void StandInService::limit_next(int seconds) {
    answer_next(too_many(seconds));
}

std::vector<Request> StandInService::requests() const {
    const std::scoped_lock lock(mutex_);
    return requests_;
}

std::string StandInService::transcript() const {
    std::string all;
    for (const Request& request : requests()) {
        all += request.status / 100 == 2 ? request.text + "\n" : "";
    }
    return all;
}

Reply StandInService::too_many(double seconds) const {
    const std::string header = fmt::format("Retry-After: {}\r\n", std::ceil(seconds));
    if (format_ == "discord") {
        return {
            429,
            fmt::format(R"({{"message": "You are being rate limited.", "retry_after": {:.2f}}})", seconds),
            header};
    }
    if (format_ == "telegram") {
        return {429,
                fmt::format(R"({{"ok":false,"error_code":429,"parameters":{{"retry_after":{}}}}})", seconds),
                header};
    }
    return format_ == "ntfy" ? Reply{429, R"({"code":42901,"http":429})"}
                             : Reply{429, "rate_limited", header};
}

bool StandInService::is_over_limit(double now) const {
    const auto within = [&](double span) {
        return std::ranges::count_if(requests_,
                                     [&](const Request& each) { return now - each.seconds < span; });
    };
    return (format_ == "slack" && within(1) >= 1) || (format_ == "discord" && within(2) >= 5) ||
           (format_ == "telegram" && (within(1) >= 1 || within(60) >= 20)) ||
           (format_ == "ntfy" && (within(300) >= 60 || within(86'400) >= 250));
}

Reply StandInService::answer(Request& request) const {
    if (!request.target.starts_with(paths.at(format_))) {
        return {404, "Cannot POST " + request.target};
    }
    if (is_over_limit(request.seconds)) {
        return too_many(2);
    }
    const std::map<std::string, Reply (*)(Request&)> takers{{"json", take_json},
                                                            {"ntfy", take_ntfy},
                                                            {"discord", take_discord},
                                                            {"slack", take_slack},
                                                            {"telegram", take_telegram}};
    return takers.at(format_)(request);
}

void StandInService::serve(Connection& connection) {
    if (certificate_ && !connection.accept_tls(*certificate_)) {
        return;
    }
    std::optional<Request> request = read_request(connection);
    if (!request) {
        return;
    }
    Reply reply;
    {
        const std::scoped_lock lock(mutex_);
        request->seconds = seconds_();
        reply = answer(*request);
        if (!scripted_.empty()) {
            reply = scripted_.front();
            scripted_.pop_front();
        }
        request->status = reply.status;
        requests_.push_back(*request);
    }
    if (reply.status != 0) {
        connection.send(
            fmt::format("HTTP/1.1 {} Reply\r\n{}Content-Length: {}\r\nConnection: close\r\n\r\n{}",
                        reply.status, reply.headers, reply.body.size(), reply.body));
    }
    // Reading also writes the reply, and ends when the client hangs up.
    for (std::string rest; connection.read(rest);) {
    }
}

}  // namespace adit::test
