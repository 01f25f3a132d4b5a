#include "monitor/notify/rig_observer.hpp"

#include "base/format.hpp"
#include "monitor/status_text.hpp"
#include "monitor/status_values.hpp"
#include "net/host.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace adit::monitor {
namespace {

using namespace std::chrono_literals;
using enum Finding::Health;
using mining::CardState;

/// A card that recovers within seconds is never in trouble for long, so its restarts are counted.
constexpr std::size_t restarts_in_an_hour = 3;

/// The usual hashrate is the median of these many minutes.
constexpr std::size_t fewest_minutes = 5;
constexpr std::size_t most_minutes = 360;
constexpr double slow_below = 0.8;
constexpr double recovered_from = 0.9;

double median(const std::deque<double>& values) {
    std::vector sorted(values.begin(), values.end());
    const auto middle = sorted.begin() + std::ssize(sorted) / 2;
    std::ranges::nth_element(sorted, middle);
    return *middle;
}

std::string address_of(const mining::PoolStatus& pool) {
    return net::authority(pool.host, pool.port);
}

std::string pool_and_problem(const mining::PoolStatus& pool) {
    const std::string& problem = pool.condition.problem;
    return address_of(pool) + (problem.empty() ? "" : " (" + problem + ")");
}

Finding examine_pools(const mining::GroupStatus& group) {
    const Subject subject{Subject::Part::pool, group.name};
    const auto preferred =
        std::ranges::find_if(group.pools, [](const auto& pool) { return pool.condition.is_preferred; });
    const mining::PoolStatus& first = preferred != group.pools.end() ? *preferred : group.pools.at(0);
    const mining::PoolStatus* live = live_pool(group);
    if (live == nullptr) {
        return {subject, in_trouble,
                fmt::format("{} has no pool and earns nothing: no work from {}{}", group.name,
                            pool_and_problem(first), group.pools.size() > 1 ? " or any backup" : ""),
                "no_pool"};
    }
    if (!group.problem.empty()) {
        return {subject, in_trouble,
                fmt::format("{} earns nothing at {}: {}", group.name, address_of(*live), group.problem),
                "unpaid"};
    }
    if (live != &first) {
        return {subject, in_trouble,
                fmt::format("{} mines at the backup pool {} in place of {}", group.name, address_of(*live),
                            pool_and_problem(first)),
                "backup"};
    }
    if (!group.doubt.empty()) {
        return {subject};
    }
    return {subject, well, fmt::format("{} mines at {} again", group.name, address_of(*live))};
}

}  // namespace

std::vector<Finding> RigObserver::examine(const mining::RigStatus& rig, Time now) {
    std::vector<Finding> findings;
    std::ranges::transform(rig.groups, std::back_inserter(findings), examine_pools);
    for (const mining::CardStatus& card : rig.devices) {
        CardRecord& record = cards_[card.label];
        findings.push_back(examine_card(card, rig.groups.at(card.group), record, now));
        findings.push_back(examine_hashrate(card, rig.groups.at(card.group), record, now));
    }
    for (const std::string& label : rig.unserved) {
        findings.push_back({{Subject::Part::card, label},
                            in_trouble,
                            label + " does not mine: no plugin can serve it",
                            "unserved"});
    }
    return findings;
}

Finding RigObserver::examine_card(const mining::CardStatus& card, const mining::GroupStatus& group,
                                  CardRecord& record, Time now) {
    if (card.restarts > record.restarts.value_or(card.restarts)) {
        record.recent_restarts.push_back(now);
    }
    record.restarts = card.restarts;
    std::erase_if(record.recent_restarts, [&](Time time) { return now - time > 1h; });

    const Subject subject{Subject::Part::card, card.label};
    const std::string name = card.name.empty() ? card.label : fmt::format("{} ({})", card.label, card.name);
    if (card.state == CardState::paused || card.state == CardState::stopping) {
        return {subject};
    }
    if (card.trouble && !card.trouble->stops_mining) {
        return {subject, in_trouble, fmt::format("{} mines, but {}", name, card.trouble->cause), "impaired"};
    }
    // A card that only waits for a pool is no news beside the pool's own.
    if (card.trouble && (needs_attention(card) || group.live_pool)) {
        return {subject, in_trouble, fmt::format("{} does not mine: {}", name, trouble_text(*card.trouble)),
                card.state == CardState::too_hot ? "too_hot" : "stopped"};
    }
    if (card.state != CardState::mining || card.hashrate <= 0) {
        return {subject};
    }
    if (record.recent_restarts.size() >= restarts_in_an_hour) {
        return {subject, in_trouble,
                fmt::format("{} was restarted {} times in an hour, last because {}", name,
                            record.recent_restarts.size(), card.last_fault),
                "restarting"};
    }
    return {subject, well, fmt::format("{} is well again, at {}", card.label, hashrate_text(card.hashrate))};
}

Finding RigObserver::examine_hashrate(const mining::CardStatus& card, const mining::GroupStatus& group,
                                      CardRecord& record, Time now) {
    const Subject subject{Subject::Part::hashrate, card.label};
    if (Choices choices{group.algorithm, card.throttle_percent, card.control.settings};
        choices != record.choices) {
        record.choices = std::move(choices);
        record.hashrates.clear();
        record.usual_hashrate.reset();
    }
    if (card.state != CardState::mining) {
        return {subject};
    }
    const double usual = record.usual_hashrate.value_or(0);
    record.is_slow = card.hashrate < usual * (record.is_slow ? recovered_from : slow_below);
    const std::string rate = hashrate_text(card.hashrate);
    // A slow rate is not learned, or it would become the usual one and the trouble would seem to end.
    if (record.is_slow) {
        return {
            subject, in_trouble,
            fmt::format("{} is slow: {} in place of its usual {}", card.label, rate, hashrate_text(usual)),
            "slow"};
    }
    if (now >= record.next_sample) {
        record.next_sample = now + 1min;
        record.hashrates.push_back(card.hashrate);
        if (record.hashrates.size() > most_minutes) {
            record.hashrates.pop_front();
        }
        if (record.hashrates.size() >= fewest_minutes) {
            record.usual_hashrate = median(record.hashrates);
        }
    }
    return {subject, well, fmt::format("{} is no longer slow, at {}", card.label, rate)};
}

std::vector<Event> RigObserver::new_blocks(const mining::RigStatus& rig, Time now) {
    // The rig's count decides how many there are, since a card may have gone by the time the pool answers.
    std::vector<std::string> finders;
    for (const mining::CardStatus& card : rig.devices) {
        const std::uint64_t before = std::exchange(blocks_by_card_[card.label], card.shares.blocks);
        finders.insert(finders.end(), card.shares.blocks - std::min(before, card.shares.blocks),
                       fmt::format(" by {} on {}", card.label, rig.groups.at(card.group).name));
    }
    std::vector<Event> events;
    for (std::uint64_t number = blocks_.value_or(rig.shares.blocks) + 1; number <= rig.shares.blocks;
         ++number) {
        const std::string finder = events.size() < finders.size() ? finders[events.size()] : "";
        events.push_back({Event::Type::block,
                          {Subject::Part::block, std::to_string(number)},
                          fmt::format("BLOCK FOUND{}, which makes {} since Adit started", finder, number),
                          now});
    }
    blocks_ = rig.shares.blocks;
    return events;
}

}  // namespace adit::monitor
