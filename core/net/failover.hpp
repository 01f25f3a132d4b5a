#pragma once

#include "net/pool_link.hpp"

#include <random>

namespace adit::net {

/// Decides which pool is in use. The pools ranked before it are tried now and then; the others are closed.
class Failover {
public:
    /// They may be called from within a call to the failover, and must not call back.
    struct Handlers {
        std::function<void(std::size_t pool, std::shared_ptr<const stratum::Job>)> on_job;
        std::function<void(ShareOutcome)> on_outcome;
        std::function<void(stratum::Severity, const std::string&)> on_notice;
    };

    Failover(EventLoop& loop, pow::Algorithm algorithm, std::vector<PoolSettings> pools, Handlers handlers);
    ~Failover();

    void submit(stratum::Share share);
    void set_hashrate(double hashrate);
    void prefer(std::size_t place);

private:
    struct Pool;

    std::size_t rank_of(std::size_t place) const;
    void use(std::size_t place, stratum::Duration delay);
    void arrange_the_others();
    void publish();
    void on_job(std::size_t place);
    void on_down(std::size_t place, const PoolLink::Ending& ending);
    void on_current_down(const PoolLink::Ending& ending);
    stratum::Duration back_off(std::size_t place, int doublings);
    std::string about(std::size_t place, const std::string& text) const;
    void notify(stratum::Severity severity, std::size_t place, const std::string& text);

    Handlers handlers_;
    std::mt19937 random_{std::random_device{}()};
    std::vector<std::unique_ptr<Pool>> pools_;
    std::vector<std::size_t> ranking_;  ///< places, the most preferred first
    std::size_t current_ = 0;
    bool mining_ = false;
    int failed_rounds_ = 0;   ///< through the whole list, since a pool last gave work
    int unproved_drops_ = 0;  ///< of the current pool
    double hashrate_ = 0;
};

}  // namespace adit::net
