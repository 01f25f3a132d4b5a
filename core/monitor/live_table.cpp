#include "monitor/live_table.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "monitor/status_text.hpp"
#include "monitor/status_values.hpp"
#include "net/host.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace adit::monitor {
namespace {

using console::Colour;
using mining::CardStatus;
using Cards = std::vector<const CardStatus*>;

constexpr const char* unknown = "-";

std::string whole(std::optional<double> value, std::string_view unit) {
    return value ? fmt::format("{:.0f}{}", *value, unit) : unknown;
}

std::string prefixed(std::optional<double> value, std::string_view unit) {
    return value ? scaled(*value, unit) : unknown;
}

/// Leaves out the words that all cards of a make share.
std::string short_name(const CardStatus& card) {
    std::string_view name = card.name;
    for (const std::string_view word : {"NVIDIA ", "GeForce ", "AMD ", "Radeon "}) {
        name.remove_prefix(name.starts_with(word) ? word.size() : 0);
    }
    return printable(name.substr(0, 24));
}

/// Gives accepted and lost shares, and any wrong results after them, as in "120/2/1!".
std::string share_counts(const CardStatus& card) {
    const std::uint64_t lost = card.shares.stale + card.shares.rejected + card.shares.unanswered;
    return fmt::format("{}/{}{}", card.shares.accepted, lost,
                       card.wrong_results > 0 ? fmt::format("/{}!", card.wrong_results) : "");
}

std::string missing_dag(const CardStatus& card) {
    const double missing = 1 - card.dag_held_fraction.value_or(1);
    return missing > 0 ? percent_text(missing) : unknown;
}

struct Column {
    const char* title;
    int importance;  ///< The lowest is dropped first.
    std::string (*cell)(const CardStatus&);
};

constexpr std::array<Column, 16> all_columns{{
    {"card", 16, [](const CardStatus& card) { return card.label; }},
    {"name", 6, short_name},
    {"hashrate", 15, [](const CardStatus& card) { return hashrate_text(card.hashrate); }},
    {"verified", 3, [](const CardStatus& card) { return prefixed(card.verified_hashrate, "H/s"); }},
    {"effective", 2,
     [](const CardStatus& card) {
         return card.effective ? hashrate_text(card.effective->hashrate) : unknown;
     }},
    {"ok/lost", 13, share_counts},
    {"temp", 14, [](const CardStatus& card) { return whole(card.sensors.core_celsius, "C"); }},
    {"mem", 8, [](const CardStatus& card) { return whole(card.sensors.memory_celsius, "C"); }},
    {"junc", 4, [](const CardStatus& card) { return whole(card.sensors.junction_celsius, "C"); }},
    {"fan", 9, [](const CardStatus& card) { return whole(card.sensors.fan_percent, "%"); }},
    {"power", 11, [](const CardStatus& card) { return whole(card.sensors.power_watts, "W"); }},
    {"kH/J", 5,
     [](const CardStatus& card) {
         const auto efficiency = hashes_per_joule(card);
         return efficiency ? whole(*efficiency / 1000, "") : unknown;
     }},
    {"cclk", 7, [](const CardStatus& card) { return whole(card.sensors.core_megahertz, ""); }},
    {"mclk", 7, [](const CardStatus& card) { return whole(card.sensors.memory_megahertz, ""); }},
    {"DAG missing", 12, missing_dag},
    {"throttle", 1,
     [](const CardStatus& card) {
         return card.throttle_percent < 100 ? whole(card.throttle_percent, "%") : unknown;
     }},
}};

/// The columns that fit the terminal, of those in which some card has a value.
class Layout {
public:
    Layout(const Cards& cards, std::size_t terminal_width) {
        for (const Column& column : all_columns) {
            Sized sized{&column, std::string_view(column.title).size()};
            bool has_values = false;
            for (const CardStatus* card : cards) {
                const std::string cell = column.cell(*card);
                sized.width = std::max(sized.width, cell.size());
                has_values = has_values || cell != unknown;
            }
            if (has_values) {
                columns_.push_back(sized);
            }
        }
        while (columns_.size() > 2 && width() > terminal_width) {
            columns_.erase(std::ranges::min_element(
                columns_, {}, [](const Sized& sized) { return sized.column->importance; }));
        }
        gap_ += width() + columns_.size() <= terminal_width ? 1 : 0;
    }

    std::string titles() const {
        return line([](const Column& column) { return std::string(column.title); });
    }

    /// A card that does not mine has the reason in place of its figures.
    std::string row(const CardStatus& card) const {
        const auto cell = [&](const Column& column) { return column.cell(card); };
        if (card.state == mining::CardState::mining && !(card.trouble && card.trouble->stops_mining)) {
            return line(cell);
        }
        return fmt::format("{:{}}{}", card.label, columns_.front().width + gap_, condition_text(card));
    }

private:
    struct Sized {
        const Column* column;
        std::size_t width;
    };

    /// The time of the next try comes before the cause, which may be too long for the line.
    static std::string condition_text(const CardStatus& card) {
        if (!card.trouble) {
            return card.state == mining::CardState::building
                       ? "building its DAG " + progress_bar(card.build_fraction, 20)
                       : state_text(card);
        }
        if (card.trouble->retry_in) {
            return fmt::format("{}, next try in {} s: {}", state_text(card), card.trouble->retry_in->count(),
                               card.trouble->cause);
        }
        return state_text(card) + ": " + trouble_text(*card.trouble);
    }

    std::size_t width() const {
        return std::accumulate(
            columns_.begin(), columns_.end(), std::size_t{0},
            [&](std::size_t sum, const Sized& sized) { return sum + sized.width + (sum > 0 ? gap_ : 0); });
    }

    std::string line(const std::function<std::string(const Column&)>& cell) const {
        std::string text;
        for (const Sized& sized : columns_) {
            text += fmt::format("{:{}}", cell(*sized.column), sized.width + gap_);
        }
        return std::string(trimmed(text));
    }

    std::vector<Sized> columns_;
    std::size_t gap_ = 1;
};

/// One part of a line, which is left out if it is empty or there is no room for it.
struct Part {
    std::string text;
    int importance;  ///< The lowest is dropped first.
};

std::string line_within(std::size_t width, std::vector<Part> parts) {
    std::erase_if(parts, [](const Part& part) { return part.text.empty(); });
    while (true) {
        std::vector<std::string> texts(parts.size());
        std::ranges::transform(parts, texts.begin(), &Part::text);
        if (std::string line = joined(texts, " | "); line.size() <= width || parts.size() == 1) {
            return line;
        }
        parts.erase(std::ranges::min_element(parts, {}, &Part::importance));
    }
}

/// Says what is wrong with the group's pools, without their names, for which the line has no room.
std::string pool_trouble(const mining::GroupStatus& group) {
    if (const mining::PoolStatus* pool = live_pool(group); pool != nullptr && !group.problem.empty()) {
        return ", EARNING NOTHING: " + pool->condition.problem;
    }
    const auto failed = std::ranges::find_if(
        group.pools, [](const mining::PoolStatus& pool) { return !pool.condition.problem.empty(); });
    return !group.live_pool && failed != group.pools.end() ? ": " + failed->condition.problem : "";
}

console::Line group_line(const mining::RigStatus& rig, std::size_t index, std::size_t width) {
    const mining::GroupStatus& group = rig.groups[index];
    const mining::PoolStatus* pool = live_pool(group);
    const bool is_on_backup = pool != nullptr && !pool->condition.is_preferred;
    const auto difficulty = [&](const char* name, double hashes) {
        return hashes > 0 ? name + mining::difficulty_text(hashes, group.hashes_per_difficulty) : "";
    };
    const std::string place =
        pool != nullptr ? (is_on_backup ? "at backup " : "at ") + net::authority(pool->host, pool->port)
                        : "with no pool";
    return {line_within(
                width, {{fmt::format("{} {} {}{}", group.name, hashrate_text(group_hashrate(rig, index)),
                                     place, pool_trouble(group)),
                         5},
                        {difficulty("diff ", group.hashes_per_share), 4},
                        {rig.groups.size() > 1 && group.effective ? effective_text(*group.effective) : "", 3},
                        {difficulty("best ", group.shares.best_share_hashes), 2},
                        {group.epoch ? fmt::format("epoch {}", *group.epoch) : "", 1}}),
            !is_paid(group) ? Colour::red
            : is_on_backup  ? Colour::yellow
                            : Colour::green};
}

std::string totals_line(const mining::RigStatus& rig, std::size_t hidden_cards, std::size_t width) {
    const auto watts = total_watts(rig);
    const bool has_one_group = rig.groups.size() == 1;
    const auto efficiency = has_one_group ? group_hashes_per_joule(rig, 0) : std::nullopt;
    return line_within(
        width,
        {{cards_mining_text(rig) + (hidden_cards > 0 ? fmt::format(", {} not shown", hidden_cards) : ""), 7},
         {blocks_text(rig.shares), 6},
         {has_one_group && rig.groups[0].effective ? effective_text(*rig.groups[0].effective) : "", 3},
         {fmt::format("ok/lost {}", share_counts({.shares = rig.shares})), 5},
         {watts ? whole(watts, " W") : "", 4},
         {efficiency ? scaled(*efficiency, "H/J") : "", 1},
         {uptime_text(rig), 2}});
}

/// Returns 0 for a card that mines, 2 for one that needs attention, and 1 for any other.
int urgency(const CardStatus* card) {
    if (needs_attention(*card) || (card->trouble && card->trouble->stops_mining)) {
        return 2;
    }
    return card->state != mining::CardState::mining || card->trouble ? 1 : 0;
}

/// Picks the most urgent cards, and returns them in the rig's order.
Cards most_urgent(const std::vector<CardStatus>& all, std::size_t count) {
    Cards cards(all.size());
    std::ranges::transform(all, cards.begin(), [](const CardStatus& card) { return &card; });
    std::ranges::stable_sort(cards, std::greater(), urgency);
    cards.resize(std::min(count, cards.size()));
    std::ranges::sort(cards);
    return cards;
}

}  // namespace

std::vector<console::Line> live_table(const mining::RigStatus& rig, os::TerminalSize size) {
    constexpr std::size_t titles_and_totals = 2;
    if (size.rows <= titles_and_totals) {
        return {{totals_line(rig, 0, size.columns), Colour::bold}};
    }
    const std::size_t free_rows = size.rows - titles_and_totals;
    const std::size_t headed_groups = std::min(rig.groups.size(), free_rows / 2);
    const Cards cards = most_urgent(rig.devices, free_rows - headed_groups);
    const Layout layout(cards, size.columns);

    std::vector<console::Line> lines{{layout.titles(), Colour::bold}};
    for (std::size_t group = 0; group < rig.groups.size(); ++group) {
        if (group < headed_groups) {
            lines.push_back(group_line(rig, group, size.columns));
        }
        for (const CardStatus* card : cards) {
            constexpr std::array colours{Colour::plain, Colour::yellow, Colour::red};
            if (card->group == group) {
                lines.push_back({layout.row(*card), colours.at(urgency(card))});
            }
        }
    }
    lines.push_back({totals_line(rig, rig.devices.size() - cards.size(), size.columns), Colour::bold});
    return lines;
}

}  // namespace adit::monitor
