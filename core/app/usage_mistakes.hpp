// Says what is wrong with a command line. No message quotes a value or a URL, since either may be a password.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace adit::app {

inline constexpr std::string_view where_urls_go = "a pool's URL follows -o in `adit mine`";

/// Whether it is a URL, or a login with a password and a host.
bool looks_like_url(std::string_view text);

struct Usage {
    std::vector<std::string> arguments;   ///< As typed, without the program's name.
    std::vector<std::string> unexpected;  ///< Those of them that the command does not take.
    std::vector<std::string> commands;    ///< All that Adit has.
    std::vector<std::string> options;     ///< The long ones of this command, with their hyphens.
    bool is_mining = false;               ///< Whether the command takes the flags of `adit mine`.
};

/// Returns a line for the first unexpected argument, and one for each flag of another miner after it.
std::vector<std::string> describe_unexpected(const Usage& usage);

}  // namespace adit::app
