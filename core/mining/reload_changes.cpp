#include "mining/reload_changes.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace adit::mining {
namespace {

using Phrases = std::vector<std::string>;

Phrases pool_names(const devices::Card& card) {
    Phrases names;
    for (const pools::PoolSettings& pool : card.pools) {
        names.push_back(pools::display_name(pool.url));
    }
    return names;
}

Phrases changes_of_card(const devices::Card& before, const devices::Card& after) {
    Phrases changes;
    if (after.algorithm && before.algorithm != after.algorithm) {
        changes.push_back(fmt::format("algorithm {}", after.algorithm->name()));
    }
    if (pool_names(before) != pool_names(after)) {
        changes.push_back("pools " + joined(pool_names(after)));
    } else if (before.pools != after.pools) {
        changes.emplace_back("a pool's login or settings changed");
    }
    if (!std::ranges::equal(before.routes, after.routes, {}, &devices::Route::open, &devices::Route::open)) {
        changes.emplace_back("plugin or options changed");
    }
    if (before.control != after.control) {
        changes.push_back(after.control.changes_nothing() ? "control removed"
                                                          : "control {" + describe(after.control) + "}");
    }
    if (before.throttle_percent != after.throttle_percent) {
        changes.push_back(fmt::format("throttle {}%", after.throttle_percent));
    }
    if (before.thermal != after.thermal) {
        changes.emplace_back("thermal limits changed");
    }
    return changes;
}

/// Cards with the same change share one phrase.
Phrases changes_of_cards(const std::vector<devices::Card>& before, const std::vector<devices::Card>& after) {
    std::map<std::string, Phrases> labels_by_change;
    for (const devices::Card& card : after) {
        const auto earlier = std::ranges::find(before, card.label, &devices::Card::label);
        for (const std::string& change :
             earlier == before.end() ? Phrases{"enabled"} : changes_of_card(*earlier, card)) {
            labels_by_change[change].push_back(card.label);
        }
    }
    Phrases changes;
    for (const auto& [change, labels] : labels_by_change) {
        const bool is_for_all = labels.size() > 1 && labels.size() == after.size();
        changes.push_back((is_for_all ? "every card" : joined(labels)) + ": " + change);
    }
    Phrases disabled;
    for (const devices::Card& card : before) {
        if (std::ranges::count(after, card.label, &devices::Card::label) == 0) {
            disabled.push_back(card.label);
        }
    }
    if (!disabled.empty()) {
        changes.push_back(joined(disabled) + ": disabled");
    }
    return changes;
}

Phrases changed_keys(rig_file::Settings before, const rig_file::Settings& after) {
    using rig_file::Settings;
    Phrases keys;
    // Each setting is made equal once it has been looked at, so that whatever is left has no name here.
    const auto look_at = [&](const char* key, auto... members) {
        if (((before.*members != after.*members) || ...)) {
            keys.emplace_back(key);
        }
        ((before.*members = after.*members), ...);
    };
    look_at("plugin_dirs", &Settings::plugin_dirs);
    look_at("log", &Settings::log_level, &Settings::status_interval, &Settings::log_file, &Settings::log_json,
            &Settings::log_max_bytes, &Settings::log_max_files);
    look_at("thermal", &Settings::thermal);
    look_at("schedule", &Settings::schedule);
    look_at("api", &Settings::api);
    look_at("healing", &Settings::healing);
    look_at("notify", &Settings::notify);
    look_at("exit_if_unpaid", &Settings::exit_if_unpaid);
    look_at("stagger_builds", &Settings::stagger_builds);
    look_at("light_cache_limit", &Settings::light_cache_limit_bytes);
    // These show in what they do to the cards.
    before.algorithm = after.algorithm;
    before.pools = after.pools;
    before.devices = after.devices;
    if (before != after) {
        keys.emplace_back("other settings");
    }
    return keys;
}

}  // namespace

Phrases describe_changes(const rig_file::Settings& before, const std::vector<devices::Card>& cards_before,
                         const rig_file::Settings& after, const std::vector<devices::Card>& cards_after) {
    Phrases changes = changes_of_cards(cards_before, cards_after);
    if (const Phrases keys = changed_keys(before, after); !keys.empty()) {
        changes.push_back(joined(keys) + " changed");
    }
    return changes;
}

}  // namespace adit::mining
