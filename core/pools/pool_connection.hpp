#pragma once

#include "net/channel.hpp"
#include "pools/dialects/dialect.hpp"

#include <deque>
#include <functional>
#include <memory>
#include <vector>

namespace adit::pools {

/// One connection in one dialect. It gives the dialect's state machine a channel and a clock.
class PoolConnection {
public:
    /// Receives the events of one read together. It is never called from within a call to the connection. It
    /// may destroy the connection, and must do so after a Failure.
    using Handler = std::function<void(const std::vector<Event>&)>;

    PoolConnection(net::Network& network, net::Route route, DialectKind kind, DialectSettings settings,
                   Handler handler);

    bool can_submit() const { return dialect_->can_submit(); }
    void submit(const Share& share, std::uint64_t ticket);
    void report_hashrate(std::uint64_t hashrate);
    std::optional<Resumption> resumption() const { return dialect_->resumption(); }

    /// Returns the tickets of the shares that have certainly not reached the pool.
    std::vector<std::uint64_t> unwritten_shares() const;

private:
    struct Submitted {
        std::uint64_t ticket = 0;
        std::uint64_t line = 0;  ///< Which of the connection's lines held it, counted from 1.
    };

    void send_output();
    void deliver(const std::vector<Event>& events);
    void send_and_deliver();

    const Clock& clock_;
    Handler handler_;
    Timer timer_;
    Time timer_due_ = Time::max();
    std::uint64_t lines_sent_ = 0;
    std::deque<Submitted> latest_shares_;
    bool opened_ = false;
    std::unique_ptr<net::Channel> channel_;
    std::unique_ptr<Dialect> dialect_;
};

}  // namespace adit::pools
