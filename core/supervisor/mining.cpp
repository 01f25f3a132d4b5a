#include "supervisor/mining.hpp"

#include "console/log.hpp"
#include "supervisor/account.hpp"

#include <algorithm>
#include <csignal>

namespace adit::supervisor {

using namespace std::chrono_literals;

Mining::Mining(Machine& machine, std::function<void()> reload)
    : machine_(machine),
      clock_(machine.clock()),
      reload_(std::move(reload)),
      began_(clock_.now()),
      nonces_(machine.random_seed()),
      epochs_(machine, [this] { std::ranges::for_each(feeds_, &Feed::follow_epoch); }),
      commons_{machine, settings_, nonces_, [this](const Miner& miner) { return may_build(miner); },
               [this] { pass_on_turn_to_build(); }},
      timer_(clock_) {
    tick();
}

Mining::~Mining() {
    std::ranges::for_each(miners_, &Miner::stop);
}

void Mining::connect_early(const rig::Rig& settings) {
    // Otherwise it may turn out that no card mines for these pools.
    const bool has_one_group = std::ranges::none_of(
        settings.devices, [](const rig::DeviceRule& rule) { return !rule.pools.empty() || rule.algorithm; });
    if (has_one_group) {
        epochs_.set_disk_limit(settings.light_cache_limit_bytes);
        feed_for({.algorithm = settings.algorithm, .pools = settings.pools}, {});
    }
}

void Mining::configure(const rig::Rig& settings, const std::vector<Card>& cards) {
    settings_ = settings;
    epochs_.set_disk_limit(settings.light_cache_limit_bytes);
    assign(cards, &Miner::reconfigure);
}

void Mining::update(const std::vector<Card>& cards) {
    assign(cards, &Miner::update);
}

void Mining::assign(const std::vector<Card>& cards, MinerChange change) {
    if (stopping_) {
        return;
    }
    const auto earlier_feeds = std::exchange(feeds_, {});
    std::list<Miner> kept;
    for (const Card& card : cards) {
        const auto miner =
            std::ranges::find(miners_, card.label, [](const Miner& m) { return m.card().label; });
        if (miner == miners_.end()) {
            kept.emplace_back(commons_, next_id_++, card, feed_for(card, earlier_feeds));
        } else {
            std::invoke(miner->worker().stopped() ? &Miner::reconfigure : change, *miner, card,
                        feed_for(card, earlier_feeds));
            kept.splice(kept.end(), miners_, miner);
        }
    }
    // In the order of the labels, so that a card that comes late moves no other in the status.
    kept.sort([](const Miner& a, const Miner& b) {
        const auto key = [](const Card& card) {
            return std::tuple(card.device.is_cpu, card.label.size(), card.label);
        };
        return key(a.card()) < key(b.card());
    });
    std::ranges::for_each(miners_, &Miner::stop);
    miners_.splice(miners_.begin(), kept);
    for (const auto& feed : earlier_feeds) {
        if (std::ranges::find(feeds_, feed) == feeds_.end()) {
            retired_.push_back({feed, clock_.now() + 2s});
        }
    }
}

std::shared_ptr<Feed> Mining::feed_for(const Card& card, const std::vector<std::shared_ptr<Feed>>& earlier) {
    const auto serves = [&](const auto& feed) { return feed->is_for(card.algorithm.value(), card.pools); };
    if (const auto feed = std::ranges::find_if(feeds_, serves); feed != feeds_.end()) {
        return *feed;
    }
    const auto feed = std::ranges::find_if(earlier, serves);
    Feed::Observer& observer = *this;
    return feeds_.emplace_back(feed != earlier.end() ? *feed
                                                     : std::make_shared<Feed>(machine_, epochs_, observer,
                                                                              *card.algorithm, card.pools));
}

bool Mining::run(net::EventLoop& loop) {
    for (const int signal : {SIGINT, SIGTERM}) {
        loop.on_signal(signal, [this] { stop(); });
    }
    on_stopped_ = [&loop] { loop.stop(); };
    loop.run();
    return !is_hopeless();
}

void Mining::stop() {
    if (!std::exchange(stopping_, true)) {
        console::info("stopping");
        std::ranges::for_each(miners_, &Miner::stop);
        finish_by(clock_.now() + 1s);
    }
}

void Mining::tick() {
    constexpr auto interval = 250ms;
    timer_.start(interval, [this] { tick(); });
    for (Miner& miner : miners_) {
        miner.pass_time(interval);
    }
    for (const auto& feed : feeds_) {
        Feed::Cards cards;
        for (const Miner& miner : miners_) {
            if (miner.feed() == feed) {
                cards.hashrate += miner.hashrate();
                cards.are_out_of_nonces = cards.are_out_of_nonces || miner.is_out_of_nonces();
            }
        }
        feed->pass_time(interval, cards);
    }
    miners_.remove_if(std::mem_fn(&Miner::finished));
    std::erase_if(retired_, [this](const Retired& retired) { return clock_.now() > retired.until; });
    if (is_hopeless()) {
        stop();
    }
}

void Mining::finish_by(Time deadline) {
    const bool finished = std::ranges::all_of(miners_, &Miner::finished) &&
                          std::ranges::none_of(feeds_, &Feed::has_shares_in_flight);
    if (finished || clock_.now() >= deadline) {
        timer_.cancel();
        on_stopped_();
    } else {
        timer_.start(10ms, [this, deadline] { finish_by(deadline); });
    }
}

bool Mining::is_hopeless() const {
    const auto was_never_there = [](const Miner& miner) { return miner.card().routes.empty(); };
    return std::ranges::any_of(miners_, &CardWorker::is_hopeless, &Miner::worker) &&
           std::ranges::all_of(miners_, [&](const Miner& miner) {
               return miner.worker().is_hopeless() || was_never_there(miner);
           });
}

std::size_t Mining::cards_that_need_survey() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(miners_, &CardWorker::needs_survey, &Miner::worker));
}

bool Mining::fits_no_card(const Feed& feed, std::uint64_t dataset_bytes) const {
    bool is_too_large = false;
    for (const Miner& miner : miners_) {
        if (miner.feed().get() == &feed && miner.is_available()) {
            if (miner.may_fit(dataset_bytes)) {
                return false;
            }
            is_too_large = true;
        }
    }
    return is_too_large;
}

bool Mining::may_build(const Miner& asking) const {
    if (!settings_.stagger_builds || asking.card().device.is_cpu) {
        return true;
    }
    return asking.worker().has_opened_card() && std::ranges::none_of(miners_, [&](const Miner& other) {
               return &other != &asking && other.has_turn_to_build() && !other.card().device.is_cpu;
           });
}

// The card that has been idle longest comes first.
void Mining::pass_on_turn_to_build() {
    std::vector<Miner*> queue;
    std::ranges::transform(miners_, std::back_inserter(queue), [](Miner& miner) { return &miner; });
    std::ranges::sort(queue, {}, &Miner::last_hash);
    std::ranges::for_each(queue, &Miner::dispatch);
}

void Mining::on_task_changed() {
    std::ranges::for_each(miners_, &Miner::dispatch);
}

void Mining::on_outcome(const std::string& pool, const net::ShareOutcome& outcome) {
    if (const auto miner = std::ranges::find(miners_, outcome.device, &Miner::id); miner != miners_.end()) {
        miner->enter(outcome);
        log_outcome(miner->card().label, pool, outcome);
    }
}

watch::Snapshot Mining::snapshot() const {
    watch::Snapshot snapshot{std::chrono::duration_cast<std::chrono::seconds>(clock_.now() - began_)};
    for (const auto& feed : feeds_) {
        snapshot.groups.push_back(feed->status());
    }
    for (const Miner& miner : miners_) {
        const auto feed = std::ranges::find(feeds_, miner.feed());
        if (feed != feeds_.end() && (stopping_ || !miner.worker().stopped())) {
            snapshot.devices.emplace_back(miner.status()).group =
                static_cast<std::size_t>(feed - feeds_.begin());
        }
    }
    snapshot.unserved = unserved_;
    return snapshot;
}

void Mining::set_paused(const std::string& card, bool paused) {
    const auto address = rig::parse_pci_address(card);
    const auto miner = std::ranges::find_if(miners_, [&](const Miner& m) {
        return m.card().label == card ||
               (address && rig::matches({.pci = *address}, {.pci = m.card().device.pci}));
    });
    if (miner == miners_.end()) {
        throw std::invalid_argument("there is no such device");
    }
    miner->set_paused(paused);
}

void Mining::prefer_pool(std::size_t group, std::size_t pool, PreferHandler on_result) {
    if (group >= feeds_.size() || pool >= feeds_[group]->status().pools.size()) {
        throw std::invalid_argument("there is no such pool");
    }
    feeds_[group]->prefer(pool, std::move(on_result));
}

}  // namespace adit::supervisor
