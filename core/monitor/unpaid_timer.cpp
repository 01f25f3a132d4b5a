#include "monitor/unpaid_timer.hpp"

#include "monitor/notify/chat_text.hpp"
#include "monitor/status_text.hpp"
#include "monitor/status_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace adit::monitor {
namespace {

using mining::CardState;

constexpr std::chrono::seconds interval{1};

bool is_earning(const mining::CardStatus& card, const mining::GroupStatus& group) {
    return is_paid(group) && group.doubt.empty() && card.state == CardState::mining && card.hashrate > 0;
}

/// A build that hangs or crashes does not hold the time for good, since its card is then quarantined.
bool is_excused(const mining::CardStatus& card, const mining::GroupStatus& group) {
    const bool is_on_its_way =
        card.state == CardState::building || (!needs_attention(card) && !card.is_stalled);
    return is_paid(group) && is_on_its_way && card.state != CardState::paused;
}

bool is_paused(const mining::RigStatus& rig) {
    const auto is_card_paused = [](const mining::CardStatus& card) {
        return card.state == CardState::paused;
    };
    return rig.pause != mining::PauseCause::none ||
           (!rig.devices.empty() && std::ranges::all_of(rig.devices, is_card_paused));
}

std::string cause_of(const mining::RigStatus& rig) {
    for (const mining::GroupStatus& group : rig.groups) {
        if (!is_paid(group)) {
            return group.name + (group.live_pool ? ": " + group.problem : " has no pool");
        }
    }
    for (const mining::CardStatus& card : rig.devices) {
        if (card.trouble) {
            return fmt::format("no card mines ({}: {})", card.label, card.trouble->cause);
        }
    }
    return "no card mines";
}

}  // namespace

UnpaidTimer::UnpaidTimer(Clock& clock, StatusReader read_status, Handler on_limit)
    : read_status_(std::move(read_status)), on_limit_(std::move(on_limit)), timer_(clock) {}

void UnpaidTimer::set_limit(Duration limit) {
    const bool was_running = std::exchange(limit_, limit) != Duration{};
    if (limit == Duration{}) {
        unpaid_ = {};
        timer_.cancel();
    } else if (!was_running && !has_run_out_) {
        timer_.start(interval, [this] { look(); });
    }
}

void UnpaidTimer::look() {
    const mining::RigStatus rig = read_status_();
    const auto any_card = [&](auto test) {
        return std::ranges::any_of(rig.devices,
                                   [&](const auto& card) { return test(card, rig.groups.at(card.group)); });
    };
    if (std::exchange(accepted_, rig.shares.accepted) < rig.shares.accepted) {
        unpaid_ = {};
    } else if (any_card(is_earning)) {
        unpaid_ = std::max(unpaid_ - interval, Duration{});
    } else if (!is_paused(rig) && !any_card(is_excused)) {
        unpaid_ += interval;
        has_run_out_ = unpaid_ >= limit_;
    }
    if (has_run_out_) {
        on_limit_(fmt::format("the rig has earned nothing for {}: {}", span_text(unpaid_), cause_of(rig)));
    } else {
        timer_.start(interval, [this] { look(); });
    }
}

}  // namespace adit::monitor
