#include "mining/rig.hpp"

#include "base/log.hpp"
#include "mining/account.hpp"

#include <algorithm>
#include <csignal>

namespace adit::mining {

using namespace std::chrono_literals;

Rig::Rig(Machine& machine, std::function<void()> reload)
    : machine_(machine),
      clock_(machine.clock()),
      reload_(std::move(reload)),
      began_(clock_.now()),
      nonces_(machine.random_seed()),
      epochs_(machine, [this] { std::ranges::for_each(feeds_, &JobSource::follow_epoch); }),
      commons_{machine, settings_, nonces_, [this](const CardMiner& miner) { return may_build(miner); },
               [this] { pass_on_turn_to_build(); }},
      timer_(clock_) {
    tick();
}

Rig::~Rig() {
    std::ranges::for_each(miners_, &CardMiner::stop);
}

void Rig::connect_early(const rig_file::Settings& settings) {
    // Otherwise it may turn out that no card mines for these pools.
    const bool has_one_group = std::ranges::none_of(settings.devices, [](const rig_file::DeviceRule& rule) {
        return !rule.pools.empty() || rule.algorithm;
    });
    if (has_one_group) {
        epochs_.set_disk_limit(settings.light_cache_limit_bytes);
        feed_for({.algorithm = settings.algorithm, .pools = settings.pools}, {});
    }
}

void Rig::configure(const rig_file::Settings& settings, const std::vector<devices::Card>& cards) {
    settings_ = settings;
    epochs_.set_disk_limit(settings.light_cache_limit_bytes);
    assign(cards, &CardMiner::reconfigure);
}

void Rig::update(const std::vector<devices::Card>& cards) {
    assign(cards, &CardMiner::update);
}

void Rig::assign(const std::vector<devices::Card>& cards, MinerChange change) {
    if (stopping_) {
        return;
    }
    const auto earlier_feeds = std::exchange(feeds_, {});
    std::list<CardMiner> kept;
    for (const devices::Card& card : cards) {
        const auto miner =
            std::ranges::find(miners_, card.label, [](const CardMiner& m) { return m.card().label; });
        if (miner == miners_.end()) {
            kept.emplace_back(commons_, next_id_++, card, feed_for(card, earlier_feeds));
        } else {
            std::invoke(miner->worker().stopped() ? &CardMiner::reconfigure : change, *miner, card,
                        feed_for(card, earlier_feeds));
            kept.splice(kept.end(), miners_, miner);
        }
    }
    // In the order of the labels, so that a card that comes late moves no other in the status.
    kept.sort([](const CardMiner& a, const CardMiner& b) {
        const auto key = [](const devices::Card& card) {
            return std::tuple(card.device.is_cpu, card.label.size(), card.label);
        };
        return key(a.card()) < key(b.card());
    });
    std::ranges::for_each(miners_, &CardMiner::stop);
    miners_.splice(miners_.begin(), kept);
    for (const auto& feed : earlier_feeds) {
        if (std::ranges::find(feeds_, feed) == feeds_.end()) {
            retired_.push_back({feed, clock_.now() + 2s});
        }
    }
}

std::shared_ptr<JobSource> Rig::feed_for(const devices::Card& card,
                                         const std::vector<std::shared_ptr<JobSource>>& earlier) {
    const auto serves = [&](const auto& feed) { return feed->is_for(card.algorithm.value(), card.pools); };
    if (const auto feed = std::ranges::find_if(feeds_, serves); feed != feeds_.end()) {
        return *feed;
    }
    const auto feed = std::ranges::find_if(earlier, serves);
    JobSource::Observer& observer = *this;
    return feeds_.emplace_back(
        feed != earlier.end()
            ? *feed
            : std::make_shared<JobSource>(machine_, epochs_, observer, *card.algorithm, card.pools));
}

bool Rig::run(net::EventLoop& loop) {
    for (const int signal : {SIGINT, SIGTERM}) {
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
    for (CardMiner& miner : miners_) {
        miner.pass_time(interval);
    }
    for (const auto& feed : feeds_) {
        JobSource::Cards cards;
        for (const CardMiner& miner : miners_) {
            if (miner.feed() == feed) {
                cards.hashrate += miner.hashrate();
                cards.are_out_of_nonces = cards.are_out_of_nonces || miner.is_out_of_nonces();
            }
        }
        feed->pass_time(interval, cards);
    }
    miners_.remove_if(std::mem_fn(&CardMiner::finished));
    std::erase_if(retired_, [this](const Retired& retired) { return clock_.now() > retired.until; });
    if (is_hopeless()) {
        stop();
    }
}

void Rig::finish_by(Time deadline) {
    const bool finished = std::ranges::all_of(miners_, &CardMiner::finished) &&
                          std::ranges::none_of(feeds_, &JobSource::has_shares_in_flight);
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

bool Rig::fits_no_card(const JobSource& feed, std::uint64_t dataset_bytes) const {
    bool is_too_large = false;
    for (const CardMiner& miner : miners_) {
        if (miner.feed().get() == &feed && miner.is_available()) {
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

void Rig::on_outcome(const std::string& pool, const pools::ShareOutcome& outcome) {
    if (const auto miner = std::ranges::find(miners_, outcome.device, &CardMiner::id);
        miner != miners_.end()) {
        miner->enter(outcome);
        log_outcome(miner->card().label, pool, outcome);
    }
}

RigStatus Rig::snapshot() const {
    RigStatus snapshot{std::chrono::duration_cast<std::chrono::seconds>(clock_.now() - began_)};
    for (const auto& feed : feeds_) {
        snapshot.groups.push_back(feed->status());
    }
    for (const CardMiner& miner : miners_) {
        const auto feed = std::ranges::find(feeds_, miner.feed());
        if (feed != feeds_.end() && (stopping_ || !miner.worker().stopped())) {
            snapshot.devices.emplace_back(miner.status()).group =
                static_cast<std::size_t>(feed - feeds_.begin());
        }
    }
    snapshot.unserved = unserved_;
    return snapshot;
}

void Rig::set_paused(const std::string& card, bool paused) {
    const auto address = rig_file::parse_pci_address(card);
    const auto miner = std::ranges::find_if(miners_, [&](const CardMiner& m) {
        return m.card().label == card ||
               (address && rig_file::matches({.pci = *address}, {.pci = m.card().device.pci}));
    });
    if (miner == miners_.end()) {
        throw std::invalid_argument("there is no such device");
    }
    miner->set_paused(paused);
}

void Rig::prefer_pool(std::size_t group, std::size_t pool, PreferHandler on_result) {
    if (group >= feeds_.size() || pool >= feeds_[group]->status().pools.size()) {
        throw std::invalid_argument("there is no such pool");
    }
    feeds_[group]->prefer(pool, std::move(on_result));
}

}  // namespace adit::mining
