#include "mining/rig.hpp"

#include "base/log.hpp"
#include "mining/reload_changes.hpp"
#include "os/signals.hpp"

#include <algorithm>

namespace adit::mining {

namespace {

using namespace std::chrono_literals;

void log_outcome(const std::string& device, const JobSource& source, const pools::ShareOutcome& outcome) {
    const std::string& pool = source.pool_name(outcome.pool);
    const auto difficulty = [&](double hashes) {
        return difficulty_text(hashes, source.algorithm().row().hashes_per_difficulty);
    };
    constexpr std::array verdicts{"accepted", "stale", "rejected", "unanswered"};
    std::string line = fmt::format("{}: share {} at {}", device,
                                   verdicts.at(static_cast<std::size_t>(outcome.verdict)), pool);
    if (outcome.latency) {
        line +=
            fmt::format(" in {:.1f} ms", std::chrono::duration<double, std::milli>(*outcome.latency).count());
    }
    if (!outcome.reason.empty()) {
        line += ": " + outcome.reason;
    }
    line += fmt::format(" (difficulty {}, pool {})", difficulty(outcome.share_hashes),
                        difficulty(outcome.job_hashes));
    using pools::Verdict;
    if (outcome.verdict == Verdict::accepted || outcome.verdict == Verdict::stale) {
        log::routine("{}", line);
    } else {
        log::write(log::Level::warning, line, log::Kind::share);
    }
    if (outcome.is_block) {
        log::info("{}: BLOCK FOUND on {} at {}, with difficulty {}", device, source.algorithm().name(), pool,
                  difficulty(outcome.share_hashes));
    }
}

void name_groups(const std::vector<std::shared_ptr<JobSource>>& sources) {
    std::map<std::string_view, int> numbers;
    for (const auto& source : sources) {
        const std::string_view algorithm = source->algorithm().name();
        const bool is_alone = std::ranges::count(sources, source->algorithm(), &JobSource::algorithm) == 1;
        source->set_name(is_alone ? std::string(algorithm)
                                  : fmt::format("{}-{}", algorithm, ++numbers[algorithm]));
    }
}

}  // namespace

Rig::Rig(Machine& machine, std::function<void()> reload, Benchmark* benchmark)
    : machine_(machine),
      clock_(machine.clock()),
      reload_(std::move(reload)),
      began_(clock_.now()),
      nonces_(machine.random_seed()),
      datasets_(machine, [this] { std::ranges::for_each(sources_, &JobSource::follow_epoch); }),
      control_(clock_, std::bind_front(&Machine::connect_control, &machine)),
      context_{machine,
               settings_,
               nonces_,
               pause_,
               control_,
               benchmark,
               benchmark != nullptr ? benchmark->audit_pace() : AuditPace{},
               [this](const CardMiner& miner) { return may_build(miner); },
               [this] { pass_on_turn_to_build(); }},
      timer_(clock_) {
    tick();
}

Rig::~Rig() {
    std::ranges::for_each(miners_, &CardMiner::stop);
}

void Rig::connect_early(const rig_file::Settings& settings) {
    // If rules give cards work of their own, it may turn out that none mines for these pools.
    const bool has_one_group = std::ranges::none_of(settings.devices, [](const rig_file::DeviceRule& rule) {
        return !rule.pools.empty() || rule.algorithm;
    });
    if (has_one_group) {
        datasets_.set_disk_limit(settings.light_cache_limit_bytes);
        source_for({.algorithm = settings.algorithm, .pools = settings.pools}, {});
    }
}

void Rig::configure(const rig_file::Settings& settings, const std::vector<devices::Card>& cards) {
    std::vector<devices::Card> earlier_cards;
    for (const CardMiner& miner : miners_) {
        if (!miner.worker().stopped()) {
            earlier_cards.push_back(miner.card());
        }
    }
    last_changes_ = describe_changes(settings_, earlier_cards, settings, cards);
    settings_ = settings;
    pause_.follow(settings_.schedule, machine_.wall_time());
    datasets_.set_disk_limit(settings.light_cache_limit_bytes);
    assign(cards, &CardMiner::reconfigure);
}

void Rig::update(const std::vector<devices::Card>& cards) {
    assign(cards, &CardMiner::update);
}

void Rig::assign(const std::vector<devices::Card>& cards, MinerChange change) {
    if (stopping_) {
        return;
    }
    const auto earlier_sources = std::exchange(sources_, {});
    std::list<CardMiner> kept;
    for (const devices::Card& card : cards) {
        const auto miner =
            std::ranges::find(miners_, card.label, [](const CardMiner& m) { return m.card().label; });
        if (miner == miners_.end()) {
            kept.emplace_back(context_, next_id_++, card, source_for(card, earlier_sources),
                              card_totals_[card.label]);
        } else {
            std::invoke(miner->worker().stopped() ? &CardMiner::reconfigure : change, *miner, card,
                        source_for(card, earlier_sources));
            kept.splice(kept.end(), miners_, miner);
        }
    }
    // They are sorted by label, so that a card that comes late moves no other in the status.
    kept.sort([](const CardMiner& a, const CardMiner& b) {
        const auto key = [](const devices::Card& card) {
            return std::tuple(card.device.is_cpu, card.label.size(), card.label);
        };
        return key(a.card()) < key(b.card());
    });
    std::ranges::for_each(miners_, &CardMiner::stop);
    miners_.splice(miners_.begin(), kept);
    retire_unused(earlier_sources);
    name_groups(sources_);
}

// A new source of the same algorithm carries on the totals, so that a change of pools does not reset them.
void Rig::retire_unused(const std::vector<std::shared_ptr<JobSource>>& earlier) {
    auto new_sources = sources_;
    std::erase_if(new_sources, [&](const auto& source) { return std::ranges::count(earlier, source) > 0; });
    for (const auto& source : earlier) {
        if (std::ranges::count(sources_, source) > 0) {
            continue;
        }
        unused_sources_.push_back({source, clock_.now() + 2s});
        if (const auto successor = std::ranges::find(new_sources, source->algorithm(), &JobSource::algorithm);
            successor != new_sources.end()) {
            (*successor)->take_totals_of(*source);
            new_sources.erase(successor);
        }
    }
}

std::shared_ptr<JobSource> Rig::source_for(const devices::Card& card,
                                           const std::vector<std::shared_ptr<JobSource>>& earlier) {
    const auto serves = [&](const auto& source) {
        return source->is_for(card.algorithm.value(), card.pools);
    };
    if (const auto source = std::ranges::find_if(sources_, serves); source != sources_.end()) {
        return *source;
    }
    if (const auto source = std::ranges::find_if(earlier, serves); source != earlier.end()) {
        return sources_.emplace_back(*source);
    }
    JobSource::Observer& observer = *this;
    auto source = std::make_shared<JobSource>(machine_, datasets_, observer, *card.algorithm, card.pools);
    if (context_.benchmark != nullptr) {
        source->set_local_work(context_.benchmark->work());
    } else if (local_work_) {
        source->set_local_work(*local_work_);
    }
    return sources_.emplace_back(std::move(source));
}

bool Rig::run(net::EventLoop& loop) {
    for (const int signal : os::stop_signals) {
        loop.on_signal(signal, [this] { stop(); });
    }
    on_stopped_ = [&loop] { loop.stop(); };
    loop.run();
    return !is_hopeless();
}

void Rig::stop() {
    if (!std::exchange(stopping_, true)) {
        log::info("stopping");
        std::ranges::for_each(miners_, &CardMiner::stop);
        finish_by(clock_.now() + 1s);
    }
}

void Rig::tick() {
    constexpr auto interval = 250ms;
    timer_.start(interval, [this] { tick(); });
    pause_.follow(settings_.schedule, machine_.wall_time());
    for (CardMiner& miner : miners_) {
        miner.pass_time(interval);
    }
    for (const auto& source : sources_) {
        JobSource::Cards cards;
        for (const CardMiner& miner : miners_) {
            if (miner.source() == source) {
                cards.hashrate += miner.hashrate();
                cards.are_out_of_nonces = cards.are_out_of_nonces || miner.is_out_of_nonces();
            }
        }
        source->pass_time(interval, cards);
    }
    miners_.remove_if(std::mem_fn(&CardMiner::finished));
    std::erase_if(unused_sources_,
                  [this](const UnusedSource& unused) { return clock_.now() > unused.until; });
    if (is_hopeless()) {
        stop();
    }
}

void Rig::finish_by(Time deadline) {
    const bool finished = std::ranges::all_of(miners_, &CardMiner::finished) &&
                          std::ranges::none_of(sources_, &JobSource::has_shares_in_flight);
    if (finished || clock_.now() >= deadline) {
        timer_.cancel();
        on_stopped_();
    } else {
        timer_.start(10ms, [this, deadline] { finish_by(deadline); });
    }
}

bool Rig::is_hopeless() const {
    const auto was_never_there = [](const CardMiner& miner) { return miner.card().routes.empty(); };
    return std::ranges::any_of(miners_, &devices::CardWorker::is_hopeless, &CardMiner::worker) &&
           std::ranges::all_of(miners_, [&](const CardMiner& miner) {
               return miner.worker().is_hopeless() || was_never_there(miner);
           });
}

std::size_t Rig::cards_that_need_survey() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(miners_, &devices::CardWorker::needs_survey, &CardMiner::worker));
}

bool Rig::is_hashing() const {
    return std::ranges::any_of(miners_, [](const CardMiner& miner) { return miner.hashrate() > 0; });
}

bool Rig::fits_no_card(const JobSource& source, std::uint64_t dataset_bytes) const {
    bool is_too_large = false;
    for (const CardMiner& miner : miners_) {
        if (miner.source().get() == &source && miner.is_available()) {
            if (miner.may_fit(dataset_bytes)) {
                return false;
            }
            is_too_large = true;
        }
    }
    return is_too_large;
}

bool Rig::may_build(const CardMiner& asking) const {
    if (!settings_.stagger_builds || asking.card().device.is_cpu) {
        return true;
    }
    return asking.worker().has_opened_card() && std::ranges::none_of(miners_, [&](const CardMiner& other) {
               return &other != &asking && other.has_turn_to_build() && !other.card().device.is_cpu;
           });
}

// The card that has been idle longest comes first.
void Rig::pass_on_turn_to_build() {
    std::vector<CardMiner*> queue;
    std::ranges::transform(miners_, std::back_inserter(queue), [](CardMiner& miner) { return &miner; });
    std::ranges::sort(queue, {}, &CardMiner::last_hash);
    std::ranges::for_each(queue, &CardMiner::dispatch);
}

void Rig::on_task_changed() {
    std::ranges::for_each(miners_, &CardMiner::dispatch);
}

void Rig::on_outcome(const JobSource& source, const pools::ShareOutcome& outcome) {
    count_share(shares_, outcome);
    shares_.best_share_hashes = 0;
    if (const auto miner = std::ranges::find(miners_, outcome.device, &CardMiner::id);
        miner != miners_.end()) {
        miner->count(outcome);
        log_outcome(miner->card().label, source, outcome);
    }
}

RigStatus Rig::snapshot() const {
    RigStatus snapshot{std::chrono::duration_cast<std::chrono::seconds>(clock_.now() - began_)};
    for (const auto& source : sources_) {
        snapshot.groups.push_back(source->status());
    }
    for (const CardMiner& miner : miners_) {
        const auto source = std::ranges::find(sources_, miner.source());
        if (source != sources_.end() && (stopping_ || !miner.worker().stopped())) {
            snapshot.devices.emplace_back(miner.status()).group =
                static_cast<std::size_t>(source - sources_.begin());
        }
    }
    snapshot.unserved = unserved_;
    snapshot.shares = shares_;
    snapshot.pause = pause_.cause();
    return snapshot;
}

CardMiner& Rig::miner_named(const std::string& card) {
    const auto address = rig_file::parse_pci_address(card);
    const auto miner = std::ranges::find_if(miners_, [&](const CardMiner& m) {
        return m.card().label == card ||
               (address && rig_file::matches({.pci = *address}, {.pci = m.card().device.pci}));
    });
    if (miner == miners_.end()) {
        throw std::invalid_argument("there is no such device");
    }
    return *miner;
}

void Rig::set_paused(const std::string& card, bool paused) {
    miner_named(card).set_paused(paused);
}

void Rig::set_rig_paused(bool paused) {
    pause_.request(paused);
    std::ranges::for_each(miners_, &CardMiner::dispatch);
}

void Rig::prefer_pool(std::size_t group, std::size_t pool, PreferHandler on_result) {
    if (group >= sources_.size() || pool >= sources_[group]->status().pools.size()) {
        throw std::invalid_argument("there is no such pool");
    }
    sources_[group]->prefer(pool, std::move(on_result));
}

}  // namespace adit::mining
