#pragma once

#include "supervisor/miner.hpp"

#include <list>

namespace adit::supervisor {

/// A whole rig at work.
class Mining : public watch::Rig, private Feed::Observer {
public:
    /// reload does what watch::Rig::reload() promises, through configure().
    explicit Mining(Machine& machine, std::function<void()> reload = [] {});
    ~Mining() override;

    /// Mines these cards from now on, touching only what has changed. Each has an algorithm and pools; those
    /// that agree on both form a group.
    void configure(const rig::Rig& settings, const std::vector<Card>& cards);

    /// The same for cards that a later survey has found, come or gone. It disturbs none that mines.
    void update(const std::vector<Card>& cards);

    /// For the status alone.
    void set_unserved(std::vector<std::string> labels) { unserved_ = std::move(labels); }

    /// Before the first configure(): connects, so that the light cache is built while the cards are looked
    /// for.
    void connect_early(const rig::Rig& settings);

    /// Mines until stop(), SIGINT or SIGTERM. Returns false sooner if the plugins refuse every card.
    bool run(net::EventLoop& loop);

    /// Gives the last shares a second to be answered.
    void stop();
    bool is_stopping() const { return stopping_; }

    std::size_t cards_that_need_survey() const;

    watch::Snapshot snapshot() const override;
    void set_paused(const std::string& card, bool paused) override;
    void prefer_pool(std::size_t group, std::size_t pool, PreferHandler on_result) override;
    void reload() override { reload_(); }

private:
    struct Retired {
        std::shared_ptr<Feed> feed;
        Time until;
    };

    void on_task_changed() override;
    void on_outcome(const std::string& pool, const net::ShareOutcome& outcome) override;
    bool fits_no_card(const Feed& feed, std::uint64_t dataset_bytes) const override;

    using MinerChange = void (Miner::*)(Card, std::shared_ptr<Feed>);
    void assign(const std::vector<Card>& cards, MinerChange change);
    std::shared_ptr<Feed> feed_for(const Card& card, const std::vector<std::shared_ptr<Feed>>& earlier);
    bool may_build(const Miner& asking) const;
    void pass_on_turn_to_build();
    bool is_hopeless() const;
    void tick();
    void finish_by(Time deadline);

    Machine& machine_;
    Clock& clock_;
    std::function<void()> reload_;
    std::function<void()> on_stopped_ = [] {};
    const Time began_;
    rig::Rig settings_;
    bool stopping_ = false;
    farm::NonceLedger nonces_;
    EpochStore epochs_;
    const Miner::Commons commons_;
    std::vector<std::shared_ptr<Feed>> feeds_;
    std::vector<Retired> retired_;  ///< feeds that no card uses any more, kept for their last shares
    std::list<Miner> miners_;
    std::vector<std::string> unserved_;
    std::size_t next_id_ = 0;
    Timer timer_;
};

}  // namespace adit::supervisor
