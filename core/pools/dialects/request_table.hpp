// The requests that await a reply, and the pairing of replies with them.
#pragma once

#include "base/clock.hpp"
#include "pools/dialects/message.hpp"

#include <functional>
#include <optional>
#include <vector>

namespace adit::pools {

enum class Purpose {
    handshake,
    share,
    poll,      ///< It asks for work, or only for a sign of life.
    optional,  ///< Many pools never answer it.
};

struct Request {
    std::uint16_t id = 0;
    Purpose purpose = Purpose::handshake;
    std::string_view method;
    Time sent;
    std::function<void(const Message&)> on_reply;
};

class RequestTable {
public:
    /// Gives the request an id that no other has, and returns that. The first is 1, which Ethermine assumes.
    std::uint16_t add(Request request);

    /// Returns the request with this id, or null.
    const Request* find(const json::value& id) const;

    /// Removes the request that the reply answers, allowing for pools that do not echo ids.
    std::optional<Request> take_answered(const Message& reply);

    /// Returns the request that was sent first, or null if there is none.
    const Request* oldest() const { return requests_.empty() ? nullptr : &requests_.front(); }
    std::optional<Request> take_oldest();

    std::size_t count(Purpose purpose) const;

private:
    std::optional<Request> take_first(const std::function<bool(const Request&)>& wanted);

    std::vector<Request> requests_;  ///< In the order of sending.
    std::uint16_t last_id_ = 0;
};

}  // namespace adit::pools
