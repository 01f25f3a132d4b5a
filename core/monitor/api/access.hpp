#pragma once

#include "net/http_message.hpp"

#include <set>
#include <vector>

namespace adit::monitor {

/// Decides who may read the API and who may send commands. Each check returns the reply that refuses the
/// request, or nothing if it is allowed. No reply quotes the request.
class AccessPolicy {
public:
    /// The Host header may hold any IP address, "localhost", the machine's name or one of the further names.
    AccessPolicy(std::string token, const std::string& machine_name,
                 const std::vector<std::string>& further_names);

    /// Refuses what a browser sends for another site's page, also if that site's name was made to point here.
    std::optional<net::HttpReply> refuse_reading(const net::HttpRequest& request) const;

    /// Refuses a request without the token. If there is no token, it refuses all.
    std::optional<net::HttpReply> refuse_command(const net::HttpRequest& request) const;

private:
    bool is_own_host(std::string host) const;

    std::string token_;
    std::set<std::string> names_;
};

}  // namespace adit::monitor
