#pragma once

#include "supervisor/miner.hpp"

#include <list>

namespace adit::supervisor {

/// A whole rig at work.
class Mining : public watch::Rig, private Feed::Observer {
public:
    /// reload does what watch::Rig::reload() promises, through configure().
    explicit Mining(net::EventLoop& loop, std::function<void()> reload = [] {});
    ~Mining() override;

    /// Mines these cards from now on, touching only what has changed. Each has an algorithm and pools; those
    /// that agree on both form a group.
    void configure(const rig::Rig& settings, const std::vector<Card>& cards);

    /// Before the first configure(): connects, so that the light cache is built while the cards are looked
    /// for.
    void connect_early(const rig::Rig& settings);

    /// Mines until stop(), SIGINT or SIGTERM. Returns false sooner if the plugins refuse every card.
    bool run();

    /// Gives the last shares a second to be answered.
    void stop();

    watch::Snapshot snapshot() const override;
    void set_paused(const std::string& label, bool paused) override;
    void prefer_pool(std::size_t group, std::size_t pool) override;
    void reload() override { reload_(); }

private:
    struct Retired {
        std::shared_ptr<Feed> feed;
        worker::Clock::time_point until;
    };

    void on_task_changed() override;
    void on_outcome(const std::string& pool, const net::ShareOutcome& outcome) override;

    std::shared_ptr<Feed> feed_for(const Card& card, const std::vector<std::shared_ptr<Feed>>& earlier);
    bool may_build(const Miner& asking) const;
    bool is_hopeless() const;
    void tick();
    void finish_by(worker::Clock::time_point deadline);

    net::EventLoop& loop_;
    std::function<void()> reload_;
    const worker::Clock::time_point began_ = worker::Clock::now();
    rig::Rig settings_;
    bool stopping_ = false;
    farm::NonceLedger nonces_;
    Background verifier_;
    EpochStore epochs_;
    AlarmCommand alarm_;
    const Miner::Commons commons_;
    std::vector<std::shared_ptr<Feed>> feeds_;
    std::vector<Retired> retired_;  ///< feeds that no card uses any more, kept for their last shares
    std::list<Miner> miners_;
    std::size_t next_id_ = 0;
    net::Timer timer_;
};

}  // namespace adit::supervisor
