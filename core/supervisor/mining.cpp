#include "supervisor/mining.hpp"

#include "console/log.hpp"
#include "farm/random.hpp"
#include "supervisor/account.hpp"

#include <algorithm>
#include <csignal>
#include <thread>

namespace adit::supervisor {

using namespace std::chrono_literals;
using worker::Clock;

Mining::Mining(net::EventLoop& loop, std::function<void()> reload)
    : loop_(loop),
      reload_(std::move(reload)),
      nonces_(farm::random_seed()),
      verifier_(loop, std::clamp(std::thread::hardware_concurrency() / 2, 1U, 4U)),
      epochs_(loop),
      commons_{loop,      settings_, nonces_,
               verifier_, alarm_,    [this](const Miner& miner) { return may_build(miner); }},
      timer_(loop) {}

Mining::~Mining() {
    std::ranges::for_each(miners_, &Miner::stop);
}

void Mining::connect_early(const rig::Rig& settings) {
    // Otherwise it may turn out that no card mines for these pools.
    const bool has_one_group = std::ranges::none_of(
        settings.devices, [](const rig::DeviceRule& rule) { return !rule.pools.empty() || rule.algorithm; });
    if (has_one_group) {
        epochs_.keep_on_disk(user_light_caches(settings.light_cache_limit_bytes));
        feed_for({.algorithm = settings.algorithm, .pools = settings.pools}, {});
    }
}

void Mining::configure(const rig::Rig& settings, const std::vector<Card>& cards) {
    if (stopping_) {
        return;
    }
    settings_ = settings;
    epochs_.keep_on_disk(user_light_caches(settings.light_cache_limit_bytes));

    const auto earlier_feeds = std::exchange(feeds_, {});
    std::list<Miner> kept;
    for (const Card& card : cards) {
        const auto miner =
            std::ranges::find(miners_, card.identity(), [](const Miner& m) { return m.card().identity(); });
        if (miner == miners_.end()) {
            kept.emplace_back(commons_, next_id_++, card, feed_for(card, earlier_feeds));
        } else {
            miner->reconfigure(card, feed_for(card, earlier_feeds));
            kept.splice(kept.end(), miners_, miner);
        }
    }
    std::ranges::for_each(miners_, &Miner::stop);
    miners_.splice(miners_.begin(), kept);
    for (const auto& feed : earlier_feeds) {
        if (std::ranges::find(feeds_, feed) == feeds_.end()) {
            retired_.push_back({feed, Clock::now() + 2s});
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
                                                     : std::make_shared<Feed>(loop_, epochs_, observer,
                                                                              *card.algorithm, card.pools));
}

bool Mining::run() {
    for (const int signal : {SIGINT, SIGTERM}) {
        loop_.on_signal(signal, [this] { stop(); });
    }
    tick();
    loop_.run();
    return !is_hopeless();
}

void Mining::stop() {
    if (!std::exchange(stopping_, true)) {
        console::info("stopping");
        std::ranges::for_each(miners_, &Miner::stop);
        finish_by(Clock::now() + 1s);
    }
}

void Mining::tick() {
    constexpr auto interval = 250ms;
    timer_.start(interval, [this] { tick(); });
    for (Miner& miner : miners_) {
        miner.pass_time(interval);
    }
    for (const auto& feed : feeds_) {
        double hashrate = 0;
        for (const Miner& miner : miners_) {
            hashrate += miner.feed() == feed ? miner.hashrate() : 0;
        }
        feed->tick(hashrate);
    }
    alarm_.reap();
    miners_.remove_if(std::mem_fn(&Miner::finished));
    std::erase_if(retired_, [](const Retired& retired) { return Clock::now() > retired.until; });
    if (is_hopeless()) {
        stop();
    }
}

void Mining::finish_by(Clock::time_point deadline) {
    const bool finished = std::ranges::all_of(miners_, &Miner::finished) &&
                          std::ranges::none_of(feeds_, &Feed::has_shares_in_flight);
    if (finished || Clock::now() >= deadline) {
        timer_.cancel();
        loop_.stop();
    } else {
        timer_.start(10ms, [this, deadline] { finish_by(deadline); });
    }
}

bool Mining::is_hopeless() const {
    return !miners_.empty() && std::ranges::all_of(miners_, &CardWorker::is_hopeless, &Miner::worker);
}

bool Mining::may_build(const Miner& asking) const {
    return !settings_.stagger_builds || asking.card().device.is_cpu ||
           std::ranges::none_of(miners_, [&](const Miner& other) {
               return &other != &asking && other.is_building() && !other.card().device.is_cpu;
           });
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
    watch::Snapshot snapshot{std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - began_)};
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
    return snapshot;
}

void Mining::set_paused(const std::string& label, bool paused) {
    const auto miner = std::ranges::find(miners_, label, [](const Miner& m) { return m.card().label; });
    if (miner == miners_.end()) {
        throw std::invalid_argument("there is no such device");
    }
    miner->set_paused(paused);
}

void Mining::prefer_pool(std::size_t group, std::size_t pool) {
    if (group >= feeds_.size() || pool >= feeds_[group]->status().pools.size()) {
        throw std::invalid_argument("there is no such pool");
    }
    feeds_[group]->prefer(pool);
}

}  // namespace adit::supervisor
