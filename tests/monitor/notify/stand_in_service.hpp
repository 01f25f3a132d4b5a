// A notification service on loopback. It takes and refuses requests as that service's documentation says, and
// shares no code with Adit's client.
#pragma once

#include "support/loopback_server.hpp"

#include <chrono>
#include <deque>
#include <map>
#include <string>
#include <vector>

namespace adit::test {

/// It stands for the key in each service's URL.
inline const std::string url_key = "Zx9SecretKey7Qw";

class StandInService {
public:
    struct Request {
        std::string target;
        std::map<std::string, std::string> headers;  ///< By lower-case name.
        std::string body;
        double seconds = 0;
        int status = 0;
        std::string text;  ///< What a reader is shown, if it was taken.
    };

    struct Reply {
        int status = 200;  ///< Zero means that it never answers.
        std::string body;
        std::string headers;  ///< Each line ends in CR LF.
    };

    /// The format is spelled as in a rig file. `seconds` tells the time by which the limits count.
    explicit StandInService(std::string format, std::function<double()> seconds = real_seconds,
                            std::optional<Certificate> certificate = {});

    std::string url() const;
    /// Returns an item of `notify` for it, with further keys as in ", delay: 1s".
    std::string item(const std::string& keys = "") const;

    /// Gives this reply to the next request, in place of its own.
    void answer_next(Reply reply);
    /// Refuses the next request in the way that this service does when it has had too many.
    void limit_next(int seconds);
    void set_down(bool down) { down ? server_.close() : server_.listen(); }

    std::vector<Request> requests() const;
    /// The texts of all the messages that it has taken, each ending in a new line.
    std::string transcript() const;

private:
    static double real_seconds();

    void serve(Connection& connection);
    Reply answer(Request& request) const;
    Reply too_many(double seconds) const;
    bool is_over_limit(double now) const;

    std::string format_;
    std::function<double()> seconds_;
    std::optional<Certificate> certificate_;
    mutable std::mutex mutex_;
    std::deque<Reply> scripted_;
    std::vector<Request> requests_;
    LoopbackServer server_;
};

}  // namespace adit::test
