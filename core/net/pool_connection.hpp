#pragma once

#include "net/channel.hpp"
#include "stratum/dialect.hpp"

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

    PoolConnection(EventLoop& loop, Route route, stratum::DialectKind kind, stratum::DialectSettings settings,
                   Handler handler);

    bool can_submit() const { return dialect_->can_submit(); }
    void submit(const stratum::Share& share, std::uint64_t ticket);
    void report_hashrate(std::uint64_t hashrate);
    std::optional<stratum::Resumption> resumption() const { return dialect_->resumption(); }

private:
    void send_output();
    void deliver(const std::vector<stratum::Event>& events);
    void settle();

    Handler handler_;
    Timer timer_;
    stratum::Time timer_due_ = stratum::Time::max();
    bool opened_ = false;
    std::unique_ptr<Channel> channel_;
    std::unique_ptr<stratum::Dialect> dialect_;
};

}  // namespace adit::net
