#pragma once

#include "supervisor/group.hpp"

#include <list>

namespace adit::supervisor {

/// A whole rig at work.
class Mining {
public:
    /// Each card has an algorithm and pools. Those that agree on both form a group.
    Mining(net::EventLoop& loop, const std::vector<Card>& cards, std::chrono::milliseconds status_interval);
    ~Mining();

    /// Mines until stop(), SIGINT or SIGTERM, or until every card has failed, when it returns false.
    bool run();

    /// Gives the last shares a second to be answered.
    void stop();

    const std::list<Group>& groups() const { return groups_; }
    std::string summary() const;

private:
    bool all_given_up() const;
    void log_status();
    void finish_by(worker::Clock::time_point deadline);

    net::EventLoop& loop_;
    std::chrono::milliseconds status_interval_;
    bool stopping_ = false;
    Background verifier_;
    std::list<Group> groups_;
    net::Timer timer_;
};

}  // namespace adit::supervisor
