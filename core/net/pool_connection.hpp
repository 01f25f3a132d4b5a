#pragma once

#include "net/channel.hpp"
#include "stratum/dialect.hpp"

#include <deque>
#include <functional>
#include <memory>
#include <vector>

namespace adit::net {

/// One attempt in one dialect: it gives the state machine a channel and a clock.
class PoolConnection {
public:
    /// Gets the events of one read together. It is never called from within a call to the connection, and
    /// may destroy it, as it must after a Failure.
    using Handler = std::function<void(const std::vector<stratum::Event>&)>;

    PoolConnection(Network& network, Route route, stratum::DialectKind kind,
                   stratum::DialectSettings settings, Handler handler);

    bool can_submit() const { return dialect_->can_submit(); }
    void submit(const stratum::Share& share, std::uint64_t ticket);
    void report_hashrate(std::uint64_t hashrate);
    std::optional<stratum::Resumption> resumption() const { return dialect_->resumption(); }

    /// The tickets of the shares that have certainly not reached the pool.
    std::vector<std::uint64_t> unwritten_shares() const;

private:
    struct Submitted {
        std::uint64_t ticket = 0;
        std::uint64_t line = 0;  ///< counted from 1
    };

    void send_output();
    void deliver(const std::vector<stratum::Event>& events);
    void settle();

    const Clock& clock_;
    Handler handler_;
    Timer timer_;
    stratum::Time timer_due_ = stratum::Time::max();
    std::uint64_t lines_sent_ = 0;
    std::deque<Submitted> latest_shares_;
    bool opened_ = false;
    std::unique_ptr<Channel> channel_;
    std::unique_ptr<stratum::Dialect> dialect_;
};

}  // namespace adit::net
