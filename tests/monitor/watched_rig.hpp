// The real program with imaginary cards and its API.
#pragma once

#include "e2e/fixture_rig.hpp"
#include "monitor/client.hpp"

namespace adit::test {

inline const std::string api_token = "a-token-of-some-length";
inline const std::string authorization = "Authorization: Bearer " + api_token + "\r\n";

/// The number that follows the text in its log.
inline std::uint16_t logged_port(const Process& server, const std::string& text) {
    if (!server.wait_for_text(text)) {
        throw std::runtime_error("it never logged " + text);
    }
    const std::string log = server.err();
    return static_cast<std::uint16_t>(std::stoi(log.substr(log.find(text) + text.size())));
}

/// Two cards with sensors, and the API on a bare port.
struct WatchedRig {
    WatchedRig(const std::vector<std::string>& urls, const std::string& settings = "")
        : WatchedRig(command(urls, settings)) {}
    explicit WatchedRig(const Command& given) : miner(given), port(logged_port(miner, "http://127.0.0.1:")) {}

    static Command command(const std::vector<std::string>& urls, const std::string& settings) {
        const FixtureRig rig{.native_cards = card_addresses(2),
                             .rules = "- {match: {vendor: fixture}, options: {celsius_file: celsius}}\n",
                             .settings = settings};
        Command command = rig.command({"mine", "--algo", "ethash", "--api-bind", "0"});
        for (const std::string& url : urls) {
            command.arguments.insert(command.arguments.end(), {"-P", url});
        }
        command.files["celsius"] = "61 72";
        return command;
    }

    [[nodiscard]] bool shows(const std::string& pointer, const boost::json::value& value) const {
        return eventually([&] { return get_json(port, "/api/v1/status").at_pointer(pointer) == value; });
    }

    [[nodiscard]] bool health_says(const std::string& text) const {
        return eventually([&] { return ask(port, "GET /healthz").body.find(text) != std::string::npos; });
    }

    Answer post(const std::string& command) const {
        return ask(port, "POST /api/v1/" + command, authorization);
    }

    Process miner;
    std::uint16_t port;
};

}  // namespace adit::test
