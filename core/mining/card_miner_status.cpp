// What a card's miner tells the owner: its figures, and what is wrong with it now.
#include "mining/card_miner.hpp"

#include "base/format.hpp"

namespace adit::mining {

// The meter's rate takes seconds to fall, which would show a stopped card as a slow one.
bool CardMiner::is_hashing() const {
    const bool waits_for_build =
        state() == CardState::building && !worker_state_.is_swapping && !card().device.is_cpu;
    return worker_.running() && worker_state_.searching && !waits_for_build;
}

std::optional<Trouble> CardMiner::trouble() const {
    constexpr const char* tries_again = "Adit tries it again";
    if (is_paused()) {
        return std::nullopt;
    }
    switch (state()) {
        case CardState::missing:
            return Trouble{"no driver sees the card", "Adit keeps looking for it"};
        case CardState::quarantined:
            return Trouble{worker_.last_fault(),
                           worker_.has_process() ? "Adit waits for the worker to end" : tries_again,
                           worker_.time_to_next_start()};
        case CardState::out_of_memory:
            if (worker_.lacks_memory()) {
                return Trouble{worker_.last_fault(), tries_again, worker_.time_to_next_start()};
            }
            return Trouble{shortage_text_, worker_state_.refuses_job
                                               ? "It mines again when a job's DAG fits"
                                               : "Adit tries it again every few seconds"};
        case CardState::too_hot:
            return thermostat_.trouble();
        case CardState::mining:
            return is_stalled() || worker_.restarts() > restarts_at_last_hash_ ? trouble_while_waiting()
                                                                               : trouble_while_mining();
        case CardState::starting:
        case CardState::idle:
        case CardState::building:
            return trouble_while_waiting();
        case CardState::paused:
        case CardState::stopping:
            break;
    }
    return std::nullopt;
}

std::optional<Trouble> CardMiner::trouble_while_mining() const {
    if (!control_.problem().empty()) {
        return Trouble{.cause = control_.problem(), .next = "It mines on", .stops_mining = false};
    }
    if (room_.is_partial()) {
        return Trouble{.cause = percent_text(1 - *room_.held_fraction()) + " of the DAG does not fit",
                       .next = "It mines on at a lower hashrate",
                       .stops_mining = false};
    }
    return std::nullopt;
}

// A card that is only on its way to mining is in no trouble, unless a failure has sent it there.
std::optional<Trouble> CardMiner::trouble_while_waiting() const {
    const bool lacks_work = worker_.has_opened_card() && !source_->task();
    if (worker_.restarts() > restarts_at_last_hash_ && !lacks_work) {
        return Trouble{worker_.last_fault(), worker_.running() ? "It is starting again" : "Adit restarts it",
                       worker_.time_to_next_start()};
    }
    if (!is_stalled()) {
        return std::nullopt;
    }
    if (lacks_work) {
        return Trouble{"it has no job", "It mines as soon as a pool gives it work"};
    }
    if (is_out_of_nonces()) {
        return Trouble{"the pool's extranonce leaves it no nonces", "It mines again with the next job"};
    }
    if (state() == CardState::idle) {
        return Trouble{"it waits to build its DAG", "It builds when its turn comes"};
    }
    // A long wait for work or for cooling also leaves a card stalled, though it is now on its way.
    if (worker_.silence() < std::chrono::seconds(10)) {
        return std::nullopt;
    }
    return Trouble{"it makes no progress", "Adit restarts it if that lasts"};
}

CardStatus CardMiner::status() const {
    CardStatus device{.label = card().label,
                      .name = card().device.name,
                      .pci = card().device.pci,
                      .backend = worker_.backend(),
                      .is_cpu = card().device.is_cpu,
                      .state = state(),
                      .last_fault = shortage_text_.empty() ? worker_.last_fault() : shortage_text_,
                      .build_fraction = worker_state_.dataset.build_fraction(),
                      .hashrate = is_hashing() ? hashrate() : 0,
                      .hashes = totals_.hashes + meter_.total(),
                      .shares = totals_.shares.counts(),
                      .wrong_results = totals_.wrong_results + verifier_.wrong_results(),
                      .restarts = totals_.restarts + worker_.restarts(),
                      .sensors = worker_.running() ? thermostat_.sensors() : Sensors{},
                      .is_stalled = is_stalled(),
                      .is_off_schedule = !paused_ && rig_.pause.cause() == RigPause::Cause::schedule,
                      .throttle_percent = card().throttle_percent,
                      .control = {control_.settings_text(), control_.problem(), control_.steps_back()},
                      .trouble = trouble(),
                      .is_paused_alone = paused_,
                      .effective = totals_.shares.effective_rate(clock_.now())};
    if (worker_.running() && !worker_state_.dataset.is_building()) {
        device.dag_held_fraction = room_.held_fraction();
    }
    if (const auto fraction = verifier_.verified_fraction()) {
        device.verified_hashrate = device.hashrate * *fraction;
    }
    if (last_share_) {
        device.since_last_share =
            std::chrono::duration_cast<std::chrono::seconds>(clock_.now() - *last_share_);
    }
    return device;
}

}  // namespace adit::mining
