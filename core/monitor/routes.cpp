#include "monitor/routes.hpp"

#include "base/text.hpp"
#include "monitor/dashboard_files.hpp"
#include "monitor/health.hpp"
#include "monitor/metrics.hpp"
#include "monitor/status_json.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <functional>
#include <sstream>

namespace adit::monitor {
namespace {

using net::HttpReply;
using Action = std::function<HttpReply()>;

constexpr const char* content_security_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

/// Empty if the path names nothing to read.
Action reading_at(const std::string& path, const mining::RigControl& rig, const History& history) {
    for (const DashboardFile& file : dashboard_files) {
        if (file.path == path) {
            return [&file] { return HttpReply{200, std::string(file.text), std::string(file.content_type)}; };
        }
    }
    if (path == "/api/v1/status") {
        return [&] {
            return HttpReply{200, status_json(rig.snapshot(), console::recent_events()), "application/json"};
        };
    }
    if (path == "/api/v1/history") {
        return [&] { return HttpReply{200, history_json(history), "application/json"}; };
    }
    if (path == "/metrics") {
        return [&] {
            return HttpReply{200, metrics_text(rig.snapshot()), "text/plain; version=0.0.4; charset=utf-8"};
        };
    }
    if (path == "/healthz") {
        return [&] { return health_reply(rig.snapshot()); };
    }
    return nullptr;
}

/// What stands at each * of the pattern, if the path fits it.
std::optional<std::vector<std::string>> match(const std::string& path, const std::string& pattern) {
    std::istringstream given(path);
    std::istringstream wanted(pattern);
    std::vector<std::string> values;
    for (std::string part, expected; std::getline(wanted, expected, '/');) {
        if (!std::getline(given, part, '/') || (expected != "*" && part != expected)) {
            return std::nullopt;
        }
        if (expected == "*") {
            values.push_back(part);
        }
    }
    return given.eof() ? std::optional(values) : std::nullopt;
}

std::size_t place_in_list(const std::string& text) {
    const auto place = parse_number<std::size_t>(text);
    if (!place) {
        throw std::invalid_argument("groups and pools go by their place in the list, from 0");
    }
    return *place;
}

/// Calls its argument when it is done, with why it failed or with nothing.
using Command = std::function<void(const mining::RigControl::PreferHandler& done)>;

Command at_once(std::function<void()> action) {
    return [action = std::move(action)](const auto& done) {
        action();
        done("");
    };
}

/// Empty if the path names no command.
Command command_at(const std::string& path, mining::RigControl& rig) {
    for (const bool paused : {true, false}) {
        if (const auto card = match(path, paused ? "/api/v1/devices/*/pause" : "/api/v1/devices/*/resume")) {
            // Clients may escape the colons of a PCI address.
            const std::string name = boost::algorithm::ireplace_all_copy(card->at(0), "%3a", ":");
            return at_once([&rig, name, paused] { rig.set_paused(name, paused); });
        }
    }
    if (const auto places = match(path, "/api/v1/groups/*/pools/*/prefer")) {
        return [&rig, places](const auto& done) {
            rig.prefer_pool(place_in_list(places->at(0)), place_in_list(places->at(1)), done);
        };
    }
    if (path == "/api/v1/reload") {
        return at_once([&rig] { rig.reload(); });
    }
    return nullptr;
}

HttpReply wrong_method(const std::string& allowed) {
    return {.status = 405, .body = "this takes " + allowed + '\n', .headers = {{"Allow", allowed}}};
}

/// Empty for a command, which responds by itself.
std::optional<HttpReply> route(const net::HttpRequest& request, const Gate& gate, mining::RigControl& rig,
                               const History& history, const net::HttpResponder& respond) {
    if (auto refusal = gate.refuse_reading(request)) {
        return refusal;
    }
    if (const Action read = reading_at(request.path, rig, history)) {
        return request.method == "GET" || request.method == "HEAD" ? read() : wrong_method("GET, HEAD");
    }
    const auto command = command_at(request.path, rig);
    if (!command) {
        return HttpReply{404, "there is no such page: try /, /api/v1/status, /metrics or /healthz\n"};
    }
    if (request.method != "POST") {
        return wrong_method("POST");
    }
    if (auto refusal = gate.refuse_command(request)) {
        return refusal;
    }
    command([respond](const std::string& failure) {
        respond(failure.empty() ? HttpReply{200, "ok\n"}
                                : HttpReply{502, "the pool does not work: " + printable(failure) +
                                                     ". It ranks first now, and Adit keeps trying it\n"});
    });
    log::info("by request to the API: {}", request.path);
    return std::nullopt;
}

}  // namespace

void answer_http_request(const net::HttpRequest& request, const Gate& gate, mining::RigControl& rig,
                         const History& history, const net::HttpResponder& respond) {
    const net::HttpResponder respond_safely = [respond](HttpReply reply) {
        reply.headers.insert({{"Cache-Control", "no-store"},
                              {"Content-Security-Policy", content_security_policy},
                              {"Cross-Origin-Resource-Policy", "same-origin"},
                              {"Referrer-Policy", "no-referrer"},
                              {"X-Content-Type-Options", "nosniff"}});
        respond(reply);
    };
    try {
        if (const auto reply = route(request, gate, rig, history, respond_safely)) {
            respond_safely(*reply);
        }
    } catch (const std::invalid_argument& mistake) {
        respond_safely({400, printable(mistake.what()) + '\n'});
    } catch (const std::exception& failure) {
        respond_safely({500, printable(failure.what()) + '\n'});
    }
}

}  // namespace adit::monitor
