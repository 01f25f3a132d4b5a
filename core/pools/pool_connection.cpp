#include "pools/pool_connection.hpp"

#include <algorithm>

namespace adit::pools {

PoolConnection::PoolConnection(net::Network& network, net::Route route, DialectKind kind,
                               DialectSettings settings, Handler handler)
    : clock_{network.clock()}, handler_{std::move(handler)}, timer_{network.clock()} {
    net::ChannelHandlers handlers;
    handlers.on_open = [this] {
        opened_ = true;
        dialect_->start(clock_.now());
        send_and_deliver();
    };
    handlers.on_data = [this](std::string_view bytes) {
        dialect_->receive(bytes, clock_.now());
        send_and_deliver();
    };
    handlers.on_close = [this](const std::string& reason) {
        using enum Failure::Kind;
        deliver({Failure{opened_ ? closed : unreachable, reason}});
    };
    if (kind == DialectKind::getwork) {
        route.http = getwork_posts(settings.url);
    }
    channel_ = network.open_stream(std::move(route), std::move(handlers));
    dialect_ = make_dialect(kind, std::move(settings));
}

void PoolConnection::submit(const Share& share, std::uint64_t ticket) {
    dialect_->submit(share, ticket, clock_.now());
    send_output();
    latest_shares_.push_front({ticket, lines_sent_});
    latest_shares_.resize(std::min(latest_shares_.size(), Dialect::max_unanswered_shares));
}

std::vector<std::uint64_t> PoolConnection::unwritten_shares() const {
    const auto lines_written = lines_sent_ - channel_->unwritten_lines();
    std::vector<std::uint64_t> tickets;
    for (const auto& [ticket, line] : latest_shares_) {
        if (line > lines_written) {
            tickets.push_back(ticket);
        }
    }
    return tickets;
}

void PoolConnection::report_hashrate(std::uint64_t hashrate) {
    dialect_->report_hashrate(hashrate, clock_.now());
    send_output();
}

void PoolConnection::send_output() {
    if (const auto output = dialect_->take_output(); !output.empty()) {
        lines_sent_ += static_cast<std::uint64_t>(std::ranges::count(output, '\n'));
        channel_->send(output);
    }
    // A timer that is due too early does no harm, and most messages only put the deadline off.
    if (const auto deadline = dialect_->deadline(); deadline < timer_due_) {
        timer_due_ = deadline;
        timer_.start(deadline - clock_.now(), [this] {
            timer_due_ = Time::max();
            dialect_->advance(clock_.now());
            send_and_deliver();
        });
    }
}

void PoolConnection::deliver(const std::vector<Event>& events) {
    if (!events.empty()) {
        const auto handler = handler_;  // The call may destroy the original.
        handler(events);
    }
}

void PoolConnection::send_and_deliver() {
    send_output();
    deliver(dialect_->take_events());
}

}  // namespace adit::pools
