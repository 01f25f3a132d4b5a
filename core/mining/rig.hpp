#pragma once

#include "mining/card_miner.hpp"

#include <list>

namespace adit::mining {

/// A whole rig at work.
class Rig : public RigControl, private JobSource::Observer {
public:
    /// reload does what watch::Rig::reload() promises, through configure().
    explicit Rig(Machine& machine, std::function<void()> reload = [] {});
    ~Rig() override;

    /// Mines these cards from now on, touching only what has changed. Each has an algorithm and pools; those
    /// that agree on both form a group.
    void configure(const rig_file::Settings& settings, const std::vector<devices::Card>& cards);

    /// The same for cards that a later survey has found, come or gone. It disturbs none that mines.
    void update(const std::vector<devices::Card>& cards);

    /// For the status alone.
    void set_unserved(std::vector<std::string> labels) { unserved_ = std::move(labels); }

    /// Before the first configure(): connects, so that the light cache is built while the cards are looked
    /// for.
    void connect_early(const rig_file::Settings& settings);

    /// Mines until stop(), SIGINT or SIGTERM. Returns false sooner if the plugins refuse every card.
    bool run(net::EventLoop& loop);

    /// Gives the last shares a second to be answered.
    void stop();
    bool is_stopping() const { return stopping_; }

    std::size_t cards_that_need_survey() const;

    RigStatus snapshot() const override;
    void set_paused(const std::string& card, bool paused) override;
    void prefer_pool(std::size_t group, std::size_t pool, PreferHandler on_result) override;
    void reload() override { reload_(); }

private:
    struct Retired {
        std::shared_ptr<JobSource> feed;
        Time until;
    };

    void on_task_changed() override;
    void on_outcome(const std::string& pool, const pools::ShareOutcome& outcome) override;
    bool fits_no_card(const JobSource& feed, std::uint64_t dataset_bytes) const override;

    using MinerChange = void (CardMiner::*)(devices::Card, std::shared_ptr<JobSource>);
    void assign(const std::vector<devices::Card>& cards, MinerChange change);
    std::shared_ptr<JobSource> feed_for(const devices::Card& card,
                                        const std::vector<std::shared_ptr<JobSource>>& earlier);
    bool may_build(const CardMiner& asking) const;
    void pass_on_turn_to_build();
    bool is_hopeless() const;
    void tick();
    void finish_by(Time deadline);

    Machine& machine_;
    Clock& clock_;
    std::function<void()> reload_;
    std::function<void()> on_stopped_ = [] {};
    const Time began_;
    rig_file::Settings settings_;
    bool stopping_ = false;
    NonceLedger nonces_;
    EpochStore epochs_;
    const CardMiner::Commons commons_;
    std::vector<std::shared_ptr<JobSource>> feeds_;
    std::vector<Retired> retired_;  ///< feeds that no card uses any more, kept for their last shares
    std::list<CardMiner> miners_;
    std::vector<std::string> unserved_;
    std::size_t next_id_ = 0;
    Timer timer_;
};

}  // namespace adit::mining
