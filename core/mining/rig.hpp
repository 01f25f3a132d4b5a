#pragma once

#include "mining/card_miner.hpp"

#include <list>

namespace adit::mining {

/// A whole rig at work: a miner for each card, and a source of jobs for each group of cards.
class Rig : public RigControl, private JobSource::Observer {
public:
    /// reload must read the rig file again and call configure(). A benchmark brings the only job there is.
    explicit Rig(Machine& machine, std::function<void()> reload = [] {}, Benchmark* benchmark = nullptr);
    ~Rig() override;

    /// Mines these cards from now on, touching only what has changed. Each has an algorithm and pools; those
    /// that agree on both form a group.
    void configure(const rig_file::Settings& settings, const std::vector<devices::Card>& cards);

    /// Says in a few words each what the last configure() changed.
    const std::vector<std::string>& last_changes() const { return last_changes_; }

    /// As configure(), for the cards that a later survey has found. It disturbs no card that mines.
    void update(const std::vector<devices::Card>& cards);

    /// Names the cards that no plugin can serve, which only the status shows.
    void set_unserved(std::vector<std::string> labels) { unserved_ = std::move(labels); }

    /// Connects before the first configure(), so that the light cache is built during the search for cards.
    void connect_early(const rig_file::Settings& settings);

    /// These two are for `adit tune`, before the first configure(). The work is for cards without pools.
    void use_local_work(const algorithms::Work& work) { local_work_ = work; }
    void set_audit_pace(const AuditPace& pace) { context_.audit_pace = pace; }

    /// Mines until stop(), SIGINT or SIGTERM. Returns false sooner if the plugins refuse every card.
    bool run(net::EventLoop& loop);

    void stop() override;
    bool is_stopping() const { return stopping_; }

    std::size_t cards_that_need_survey() const;
    bool is_hashing() const;
    const std::list<CardMiner>& miners() const { return miners_; }
    std::list<CardMiner>& miners() { return miners_; }

    RigStatus snapshot() const override;
    void set_paused(const std::string& card, bool paused) override;
    void retry(const std::string& card) override { miner_named(card).retry(); }
    void set_rig_paused(bool paused) override;
    void prefer_pool(std::size_t group, std::size_t pool, PreferHandler on_result) override;
    void reload() override { reload_(); }

private:
    struct UnusedSource {
        std::shared_ptr<JobSource> source;
        Time until;
    };

    void on_task_changed() override;
    void on_outcome(const JobSource& source, const pools::ShareOutcome& outcome) override;
    bool fits_no_card(const JobSource& source, std::uint64_t dataset_bytes) const override;

    using MinerChange = void (CardMiner::*)(devices::Card, std::shared_ptr<JobSource>);
    void assign(const std::vector<devices::Card>& cards, MinerChange change);
    std::shared_ptr<JobSource> source_for(const devices::Card& card,
                                          const std::vector<std::shared_ptr<JobSource>>& earlier);
    void retire_unused(const std::vector<std::shared_ptr<JobSource>>& earlier);
    CardMiner& miner_named(const std::string& card);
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
    DatasetStore datasets_;
    std::optional<algorithms::Work> local_work_;
    RigPause pause_;
    control::Client control_;
    RigContext context_;
    std::vector<std::shared_ptr<JobSource>> sources_;
    std::vector<UnusedSource> unused_sources_;  ///< They are kept a while for their last shares.
    ShareCounts shares_;
    std::map<std::string, CardTotals> card_totals_;  ///< By label.
    std::list<CardMiner> miners_;
    std::vector<std::string> unserved_;
    std::vector<std::string> last_changes_;
    std::size_t next_id_ = 0;
    Timer timer_;
};

}  // namespace adit::mining
