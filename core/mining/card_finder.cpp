#include "mining/card_finder.hpp"

#include "base/log.hpp"
#include "devices/rule_check.hpp"

#include <algorithm>

namespace adit::mining {
namespace {

using namespace std::chrono_literals;

constexpr auto first_survey_wait = 10s;
constexpr auto bus_interval = 5s;

bool has_work(const devices::Card& card) {
    return card.algorithm && !card.pools.empty();
}

/// Adds what a later survey found. Nothing is forgotten, so a card that has gone keeps its place as absent.
void merge(std::vector<devices::Plugin>& known, devices::Plugin found) {
    const auto earlier = std::ranges::find(known, found.info.name,
                                           [](const devices::Plugin& plugin) { return plugin.info.name; });
    if (earlier == known.end()) {
        known.push_back(std::move(found));
        return;
    }
    for (const worker::DeviceInfo& device : earlier->devices) {
        const auto now = std::ranges::find(found.devices, device.id, &worker::DeviceInfo::id);
        if (now == found.devices.end()) {
            found.absent_ids.insert(found.devices.emplace_back(device).id);
        } else if (!now->problem.empty() && device.problem.empty()) {
            found.absent_ids.insert((*now = device).id);
        }
    }
    *earlier = std::move(found);
}

}  // namespace

void require_work(bool has_pools, bool has_algorithm, const std::string& for_whom) {
    if (!has_pools) {
        throw rig_file::Error(fmt::format(
            "no pool{}: name one with -o, or under \"pools\" in a rig file, which `adit init` writes",
            for_whom));
    }
    if (!has_algorithm) {
        throw rig_file::Error(fmt::format(
            "no algorithm{}: name one of {} with -a, or as \"algorithm\" in a rig file. A pool's jobs do "
            "not reveal it, and a wrong guess would waste every share",
            for_whom, algorithms::algorithm_names()));
    }
}

CardFinder::CardFinder(Machine& machine, Rig& rig, std::string only_backend)
    : machine_(machine),
      rig_(rig),
      scope_{.only_backend = std::move(only_backend), .logs = false},
      bus_(machine.host().gpus_on_bus()),
      timer_(machine.clock()) {}

std::size_t CardFinder::configure(const rig_file::Settings& settings,
                                  std::optional<std::vector<devices::Plugin>> plugins) {
    devices::check_rules(settings.devices, plugins ? *plugins : plugins_);
    const auto [cards, unserved] = plan(plugins ? *plugins : plugins_, settings);
    for (const devices::Card& card : cards) {
        require_work(!card.pools.empty(), card.algorithm.has_value(),
                     fmt::format(" for {} ({})", card.label, card.device.name));
        rig_file::check_schemes(card.algorithm, card.pools);
    }
    for (const devices::Card& card : cards) {
        if (card.routes.empty()) {
            log::error("{} is missing: a rule names {}, and no plugin sees a card there. Adit keeps looking",
                       card.label, card.device.pci);
        }
    }
    settings_ = settings;
    rig_.configure(settings, cards);
    rig_.set_unserved(unserved);
    look_again();
    if (plugins) {
        plugins_ = std::move(*plugins);
        ++plugin_lists_;
        next_survey_ += survey_wait_.next(first_survey_wait, first_survey_wait);
    }
    timer_.start({}, [this] { tick(); });
    return static_cast<std::size_t>(std::ranges::count(cards, false, &devices::Card::is_missing));
}

void CardFinder::look_again() {
    next_survey_ = machine_.clock().now();
    survey_wait_.reset();
}

CardFinder::Plan CardFinder::plan(const std::vector<devices::Plugin>& plugins,
                                  const rig_file::Settings& settings) {
    std::vector<devices::Card> cards = devices::plan_cards(plugins, settings, labels_);
    std::vector<devices::Card> missing = devices::plan_missing_cards(cards, settings, labels_);
    // With --backend, a card that is on the bus may only be another plugin's.
    std::erase_if(missing, [&](const devices::Card& card) {
        return !scope_.only_backend.empty() &&
               std::ranges::count(bus_, card.device.pci, &devices::BusDevice::address) > 0;
    });
    std::vector<std::string> unserved;
    for (const devices::Card& card : cards) {
        if (card.unserved && !card.device.is_cpu) {
            unserved.push_back(card.label);
        }
    }
    std::erase_if(cards, std::not_fn(&devices::Card::mines));
    for (devices::Card& card : missing) {
        // Which rules give a missing card work is known only once it is there, so it joins the first group.
        if (!has_work(card) && !cards.empty()) {
            card.algorithm = cards.front().algorithm;
            card.pools = cards.front().pools;
        }
        if (has_work(card)) {
            cards.push_back(std::move(card));
        }
    }
    return {cards, unserved};
}

void CardFinder::tick() {
    timer_.start(1s, [this] { tick(); });
    const Time now = machine_.clock().now();
    if (is_surveying_ || rig_.is_stopping()) {
        return;
    }
    if (now >= next_look_at_bus_) {
        next_look_at_bus_ = now + bus_interval;
        if (auto bus = machine_.host().gpus_on_bus(); bus != bus_) {
            bus_ = std::move(bus);
            look_again();
        }
    }
    if (const std::size_t in_need = rig_.cards_that_need_survey();
        in_need > std::exchange(cards_in_need_, in_need)) {
        look_again();
    }
    if (now < next_survey_) {
        return;
    }
    is_surveying_ = true;
    next_survey_ = Time::max();
    machine_.host().survey(
        settings_.plugin_dirs, scope_,
        [this, began = now, list = plugin_lists_](auto plugins, const std::string& failure) {
            is_surveying_ = false;
            if (!failure.empty()) {
                log::debug("the search for cards failed: {}", failure);
            } else if (list == plugin_lists_) {
                take_survey(std::move(plugins));
            }
            const Time end = machine_.clock().now();
            next_survey_ = std::min(next_survey_, end + next_wait(end - began));
        });
}

void CardFinder::take_survey(std::vector<devices::Plugin> plugins) {
    // A file that has gone or does not load says nothing about cards, and workers can do without it.
    for (devices::Plugin& plugin : plugins) {
        if (plugin.loaded()) {
            merge(plugins_, std::move(plugin));
        }
    }
    auto [cards, unserved] = plan(plugins_, settings_);
    std::erase_if(cards, [](const devices::Card& card) {
        if (!has_work(card)) {
            log::error("{} ({}) has come up, but no rule gives it an algorithm and a pool", card.label,
                       card.device.name);
        }
        return !has_work(card);
    });
    rig_.update(cards);
    rig_.set_unserved(unserved);
}

// A survey starts every driver, which takes a weak processor seconds. So it stays a small part of the time,
// and the look at the bus covers the gaps.
Duration CardFinder::next_wait(Duration survey_time) {
    if (rig_.cards_that_need_survey() == 0) {
        return survey_wait_.next(first_survey_wait, std::clamp<Duration>(1000 * survey_time, 1min, 1h));
    }
    return survey_wait_.next(2s, rig_.is_hashing() ? std::clamp<Duration>(20 * survey_time, 30s, 80s) : 15s);
}

}  // namespace adit::mining
