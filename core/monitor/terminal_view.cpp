#include "monitor/terminal_view.hpp"

#include "base/format.hpp"
#include "base/log.hpp"
#include "monitor/status_text.hpp"
#include "monitor/status_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sstream>

namespace adit::monitor {
namespace {

using console::Colour;
using Devices = std::vector<const mining::CardStatus*>;

constexpr const char* unknown = "-";

std::string whole(std::optional<double> value, std::string_view unit) {
    return value ? fmt::format("{:.0f} {}", *value, unit) : unknown;
}

std::string prefixed(std::optional<double> value, std::string_view unit) {
    return value ? scaled(*value, unit) : unknown;
}

struct Column {
    const char* title;
    int importance;  ///< The lowest is dropped first. Below 2, a column that is empty is dropped too.
    std::string (*cell)(const mining::CardStatus&);
};

constexpr std::array<Column, 11> all_columns{{
    {"card", 10, [](const mining::CardStatus& card) { return card.label; }},
    {"name", 2, [](const mining::CardStatus& card) { return card.name; }},
    {"rate", 8, [](const mining::CardStatus& card) { return hashrate_text(card.hashrate); }},
    {"verified", 5, [](const mining::CardStatus& card) { return prefixed(card.verified_hashrate, "H/s"); }},
    {"ok/stale/bad", 6,
     [](const mining::CardStatus& card) {
         return fmt::format("{}/{}/{}", card.shares.accepted, card.shares.stale,
                            card.shares.rejected + card.wrong_results);
     }},
    {"temp", 7, [](const mining::CardStatus& card) { return whole(card.sensors.core_celsius, "C"); }},
    {"memory", 1, [](const mining::CardStatus& card) { return whole(card.sensors.memory_celsius, "C"); }},
    {"fan", 0, [](const mining::CardStatus& card) { return whole(card.sensors.fan_percent, "%"); }},
    {"power", 4, [](const mining::CardStatus& card) { return whole(card.sensors.power_watts, "W"); }},
    {"efficiency", 3, [](const mining::CardStatus& card) { return prefixed(hashes_per_joule(card), "H/J"); }},
    {"state", 9,
     [](const mining::CardStatus& card) {
         return card.state == mining::CardState::building ? progress_bar(card.build_fraction, 4)
                                                          : state_text(card);
     }},
}};

/// Returns a line of titles, then a line for each card.
std::vector<std::string> lay_out(const std::vector<Column>& columns, const Devices& cards) {
    std::vector<TableRow> rows(1 + cards.size());
    for (const Column& column : columns) {
        rows[0].emplace_back(column.title);
        for (std::size_t card = 0; card < cards.size(); ++card) {
            rows[1 + card].push_back(column.cell(*cards[card]));
        }
    }
    std::istringstream table(table_text(rows));
    std::vector<std::string> lines(rows.size());
    for (std::string& line : lines) {
        std::getline(table, line);
    }
    return lines;
}

std::vector<std::string> lay_out_within(std::size_t width, const Devices& cards) {
    std::vector columns(all_columns.begin(), all_columns.end());
    std::erase_if(columns, [&](const Column& column) {
        return column.importance < 2 &&
               std::ranges::all_of(
                   cards, [&](const mining::CardStatus* card) { return column.cell(*card) == unknown; });
    });
    while (true) {
        auto lines = lay_out(columns, cards);
        const auto fits = [&](const std::string& line) { return line.size() <= width; };
        if (columns.size() <= 2 || std::ranges::all_of(lines, fits)) {
            return lines;
        }
        columns.erase(std::ranges::min_element(columns, {}, &Column::importance));
    }
}

/// Returns 0 for a card that mines, 2 for one that needs attention, and 1 for any other.
int urgency(const mining::CardStatus* card) {
    return static_cast<int>(needs_attention(*card)) +
           static_cast<int>(card->state != mining::CardState::mining);
}

/// Picks the most urgent cards, and returns them in the rig's order.
Devices most_urgent(const std::vector<mining::CardStatus>& all, std::size_t count) {
    Devices cards(all.size());
    std::ranges::transform(all, cards.begin(), [](const mining::CardStatus& card) { return &card; });
    std::ranges::stable_sort(cards, std::greater(), urgency);
    cards.resize(std::min(count, cards.size()));
    std::ranges::sort(cards);
    return cards;
}

std::string totals_text(const mining::RigStatus& rig, std::size_t hidden_cards) {
    const auto minutes = rig.uptime.count() / 60;
    const auto watts = total_watts(rig);
    return fmt::format("{} of {} mining{}{} | up {}:{:02}",
                       std::ranges::count(rig.devices, mining::CardState::mining, &mining::CardStatus::state),
                       rig.devices.size(),
                       hidden_cards > 0 ? fmt::format(", {} not shown", hidden_cards) : "",
                       watts ? " | " + whole(watts, "W") : "", minutes / 60, minutes % 60);
}

}  // namespace

std::vector<console::Line> live_table(const mining::RigStatus& rig, os::TerminalSize size) {
    const std::size_t room = std::max<std::size_t>(size.rows * 2 / 3, 1);
    constexpr std::size_t titles_and_totals = 2;
    if (room <= titles_and_totals) {
        return {{totals_text(rig, 0), Colour::bold}};
    }
    const std::size_t free_rows = room - titles_and_totals;
    const std::size_t groups = std::min(rig.groups.size(), free_rows / 2);
    const Devices cards = most_urgent(rig.devices, free_rows - groups);
    const auto table = lay_out_within(size.columns, cards);

    std::vector<console::Line> lines{{table[0], Colour::bold}};
    for (std::size_t card = 0; card < cards.size(); ++card) {
        constexpr std::array colours{Colour::plain, Colour::yellow, Colour::red};
        lines.push_back({table[1 + card], colours.at(urgency(cards[card]))});
    }
    for (std::size_t index = 0; index < groups; ++index) {
        const mining::GroupStatus& group = rig.groups[index];
        lines.push_back(
            {group_text(rig, index) + (group.epoch ? fmt::format(" | epoch {}", *group.epoch) : ""),
             is_paid(group) ? Colour::bold : Colour::red});
    }
    lines.push_back({totals_text(rig, rig.devices.size() - cards.size()), Colour::bold});
    return lines;
}

TerminalView::TerminalView(Clock& clock, const mining::RigControl& rig,
                           std::chrono::milliseconds status_interval)
    : rig_(rig), status_interval_(status_interval), lines_timer_(clock), table_timer_(clock) {
    schedule_lines();
    schedule_table();
}

void TerminalView::schedule_lines() {
    lines_timer_.start(status_interval_, [this] {
        for (const std::string& line : status_lines(rig_.snapshot())) {
            log::status("{}", line);
        }
        schedule_lines();
    });
}

void TerminalView::schedule_table() {
    table_timer_.start(std::chrono::milliseconds(250), [this] {
        if (const auto size = os::terminal_size()) {
            footer_.set(live_table(rig_.snapshot(), *size));
            schedule_table();
        }
    });
}

}  // namespace adit::monitor
