#pragma once

#include "supervisor/account.hpp"
#include "supervisor/miner.hpp"

namespace adit::supervisor {

/// Cards that mine one algorithm for one list of pools.
class Group : private net::PoolObserver {
public:
    struct Member {
        std::unique_ptr<Miner> miner;
        Account account;
    };

    struct Pool {
        std::string name;
        Account account;
    };

    /// The cards have the same algorithm and pools.
    Group(net::EventLoop& loop, Background& verifier, const std::vector<Card>& cards,
          const std::function<void()>& on_card_given_up);

    /// Stops the cards. Their last shares still go out.
    void stop();
    /// After stop(): every share has its verdict.
    bool finished() const;

    pow::Algorithm algorithm() const { return algorithm_; }
    const std::vector<Member>& members() const { return members_; }
    const std::vector<Pool>& pools() const { return pools_; }
    /// The one that gave the job in hand, or null.
    const Pool* live_pool() const { return job_ ? &pools_[job_pool_] : nullptr; }
    double hashrate() const;

private:
    void on_job(std::size_t pool, std::shared_ptr<const stratum::Job> job) override;
    void on_outcome(const net::ShareOutcome& outcome) override;
    void on_notice(Level level, const std::string& text) override;

    void dispatch();
    void submit(std::size_t member, stratum::Share share);
    void update_pool_hashrate();

    pow::Algorithm algorithm_;
    farm::NonceLedger nonces_;
    EpochLoader epochs_;
    std::vector<Member> members_;
    std::vector<Pool> pools_;
    std::shared_ptr<const stratum::Job> job_;
    std::size_t job_pool_ = 0;
    std::uint64_t shares_in_flight_ = 0;
    bool stopped_ = false;
    net::PoolClient client_;
    net::Timer hashrate_timer_;
};

}  // namespace adit::supervisor
