// What a scripted pool has seen.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace adit::test {

enum class Judgement { valid, invalid, duplicate, stale };

struct JudgedShare {
    Judgement judgement = Judgement::invalid;
    std::string problem;  ///< why it is not valid
    std::string job;
    bool late = false;           ///< a later job had been sent, whether or not that ended this one
    std::size_t connection = 0;  ///< counted from 1
};

/// As sent: only eth-proxy has the worker apart from the user, and getwork's user is its path.
struct Login {
    std::string user;
    std::string worker;
    std::string password;

    bool operator==(const Login&) const = default;
};

struct Request {
    std::string method;  ///< empty for a reply, and for what is not JSON
    std::string text;
    std::size_t connection = 0;
};

struct PoolRecord {
    std::size_t connections = 0;  ///< ever accepted
    std::size_t open_connections = 0;
    std::size_t failed_handshakes = 0;
    std::vector<std::string> server_names;  ///< the SNI of each TLS handshake that succeeded
    std::vector<Request> requests;
    std::size_t unknown_requests = 0;
    std::vector<Login> logins;  ///< refused ones too
    std::vector<std::uint64_t> hashrates;
    std::vector<JudgedShare> shares;

    std::size_t count(Judgement judgement) const {
        return static_cast<std::size_t>(std::ranges::count(shares, judgement, &JudgedShare::judgement));
    }

    std::size_t valid_shares_for(const std::string& job) const {
        return static_cast<std::size_t>(std::ranges::count_if(shares, [&](const JudgedShare& share) {
            return share.job == job && share.judgement == Judgement::valid;
        }));
    }

    std::size_t requests_for(const std::string& method) const {
        return static_cast<std::size_t>(std::ranges::count(requests, method, &Request::method));
    }
};

}  // namespace adit::test
