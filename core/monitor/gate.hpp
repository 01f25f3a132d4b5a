#pragma once

#include "net/http_message.hpp"

#include <set>
#include <vector>

namespace adit::monitor {

/// Decides who may read and who may command. A refusal is the reply to send, and quotes nothing.
class Gate {
public:
    /// Besides addresses, the names are localhost, this machine's own and those given.
    Gate(std::string token, const std::string& machine_name, const std::vector<std::string>& further_names);

    /// Refuses what a browser sends for a page of another site, also one whose name now leads here.
    std::optional<net::HttpReply> refuse_reading(const net::HttpRequest& request) const;

    std::optional<net::HttpReply> refuse_command(const net::HttpRequest& request) const;

private:
    bool is_own(std::string host) const;

    std::string token_;
    std::set<std::string> names_;
};

}  // namespace adit::monitor
