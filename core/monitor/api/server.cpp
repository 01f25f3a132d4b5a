// Leads each request to its reply, or to a command for the rig.
#include "monitor/api/server.hpp"

#include "base/log.hpp"
#include "base/text.hpp"
#include "monitor/api/access.hpp"
#include "monitor/api/replies.hpp"
#include "monitor/dashboard_files.hpp"
#include "net/host.hpp"
#include "os/computer.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>

#include <algorithm>
#include <functional>

namespace adit::monitor {
namespace {

using net::HttpReply;

constexpr const char* content_security_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

/// This command does nothing, so that a client can try its token.
constexpr std::string_view token_check = "/api/v1/token";

/// Returns what can be read at this path, if anything.
std::optional<HttpReply> page_at(const std::string& path, const mining::RigControl& rig,
                                 const History& history, bool takes_commands) {
    for (const DashboardFile& file : dashboard_files) {
        if (file.path == path) {
            return HttpReply{200, std::string(file.text), std::string(file.content_type)};
        }
    }
    if (path == "/api/v1/status") {
        return HttpReply{200, status_json(rig.snapshot(), console::recent_events(), takes_commands),
                         "application/json"};
    }
    if (path == "/api/v1/history") {
        return HttpReply{200, history_json(history, rig.snapshot().uptime), "application/json"};
    }
    if (path == "/metrics") {
        return HttpReply{200, metrics_text(rig.snapshot()), "text/plain; version=0.0.4; charset=utf-8"};
    }
    return path == "/healthz" ? std::optional(health_reply(rig.snapshot())) : std::nullopt;
}

std::size_t place_in_list(const std::string& text) {
    const auto place = parse_number<std::size_t>(text);
    if (!place) {
        throw std::invalid_argument("groups and pools go by their place in the list, from 0");
    }
    return *place;
}

/// Carries out a command, and then calls `done` with why it failed, or with an empty text.
using Command = std::function<void(const mining::RigControl::PreferHandler& done)>;

/// Returns an empty function if the path names no command.
Command command_at(const std::string& path, mining::RigControl& rig) {
    std::vector<std::string> parts;
    boost::split(parts, path, [](char c) { return c == '/'; });
    const auto is = [&](const std::vector<std::string>& pattern) {
        return std::ranges::equal(parts, pattern, [](const auto& part, const auto& wanted) {
            return wanted == "*" || part == wanted;
        });
    };
    // Clients may escape the colons of a PCI address.
    const auto card = [parts] { return boost::ireplace_all_copy(parts[4], "%3a", ":"); };
    if (is({"", "api", "v1", "devices", "*", "pause"}) || is({"", "api", "v1", "devices", "*", "resume"})) {
        return [&rig, card, paused = parts[5] == "pause"](const auto& done) {
            rig.set_paused(card(), paused);
            done("");
        };
    }
    if (is({"", "api", "v1", "devices", "*", "retry"})) {
        return [&rig, card](const auto& done) {
            rig.retry(card());
            done("");
        };
    }
    if (is({"", "api", "v1", "groups", "*", "pools", "*", "prefer"})) {
        return [&rig, parts](const auto& done) {
            rig.prefer_pool(place_in_list(parts[4]), place_in_list(parts[6]), done);
        };
    }
    if (path == "/api/v1/pause" || path == "/api/v1/resume") {
        return [&rig, parts](const auto& done) {
            rig.set_rig_paused(parts.back() == "pause");
            done("");
        };
    }
    if (path == "/api/v1/reload") {
        return [&rig](const auto& done) {
            rig.reload();
            done("");
        };
    }
    if (path == token_check) {
        return [](const auto& done) { done(""); };
    }
    return nullptr;
}

HttpReply wrong_method(const std::string& allowed) {
    return {.status = 405, .body = "this takes " + allowed + '\n', .headers = {{"Allow", allowed}}};
}

AccessPolicy access_for(rig_file::Api settings) {
    settings.hosts.push_back(settings.bind->host);
    return {std::move(settings.token), os::host_name(), settings.hosts};
}

}  // namespace

struct ApiServer::Impl {
    Impl(net::EventLoop& loop, const rig_file::Api& settings, mining::RigControl& watched)
        : rig(watched),
          access(access_for(settings)),
          takes_commands(!settings.token.empty()),
          timer(loop),
          server(loop, settings.bind->host, settings.bind->port,
                 {[this](const auto& request, const auto& respond) { answer(request, respond); },
                  [this](std::string_view line) { return answer_ethminer_call(line, rig); }}) {}

    void schedule_sample() {
        timer.start(std::chrono::seconds(1), [this] {
            history.add(rig.snapshot());
            schedule_sample();
        });
    }

    /// Adds the security headers to every reply, and turns an exception from the rig into a reply.
    void answer(const net::HttpRequest& request, const net::HttpResponder& respond) const {
        const net::HttpResponder respond_safely = [respond](HttpReply reply) {
            reply.headers.insert({{"Cache-Control", "no-store"},
                                  {"Content-Security-Policy", content_security_policy},
                                  {"Cross-Origin-Resource-Policy", "same-origin"},
                                  {"Referrer-Policy", "no-referrer"},
                                  {"X-Content-Type-Options", "nosniff"}});
            respond(reply);
        };
        try {
            if (const auto reply = route(request, respond_safely)) {
                respond_safely(*reply);
            }
        } catch (const std::invalid_argument& mistake) {
            respond_safely({400, printable(mistake.what()) + '\n'});
        } catch (const std::exception& failure) {
            respond_safely({500, printable(failure.what()) + '\n'});
        }
    }

    /// Returns the reply, or nothing once it has started a command, which responds by itself.
    std::optional<HttpReply> route(const net::HttpRequest& request, const net::HttpResponder& respond) const {
        if (auto refusal = access.refuse_reading(request)) {
            return refusal;
        }
        if (const auto page = page_at(request.path, rig, history, takes_commands)) {
            return request.method == "GET" || request.method == "HEAD" ? *page : wrong_method("GET, HEAD");
        }
        const auto command = command_at(request.path, rig);
        if (!command) {
            return HttpReply{404, "there is no such page: try /, /api/v1/status, /metrics or /healthz\n"};
        }
        if (request.method != "POST") {
            return wrong_method("POST");
        }
        if (auto refusal = access.refuse_command(request)) {
            return refusal;
        }
        command([respond](const std::string& failure) {
            respond(failure.empty() ? HttpReply{200, "ok\n"}
                                    : HttpReply{502, "the pool does not work: " + printable(failure) +
                                                         ". It ranks first now, and Adit keeps trying it\n"});
        });
        if (request.path != token_check) {
            log::info("by request to the API: {}", request.path);
        }
        return std::nullopt;
    }

    mining::RigControl& rig;
    AccessPolicy access;
    bool takes_commands;
    History history;
    Timer timer;
    net::RequestServer server;
};

ApiServer::ApiServer(net::EventLoop& loop, const rig_file::Api& settings, mining::RigControl& rig)
    : impl_(std::make_unique<Impl>(loop, settings, rig)) {
    impl_->schedule_sample();
    log::info("the dashboard and API are at http://{}/ ({}, {})", net::authority(settings.bind->host, port()),
              impl_->server.is_loopback() ? "for this machine only" : "open to the network",
              settings.token.empty() ? "read-only" : "commands need the token");
}

ApiServer::~ApiServer() = default;

std::uint16_t ApiServer::port() const {
    return impl_->server.port();
}

}  // namespace adit::monitor
