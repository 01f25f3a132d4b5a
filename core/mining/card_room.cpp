#include "mining/card_room.hpp"

#include "algorithms/partial.hpp"

#include <algorithm>
#include <utility>

namespace adit::mining {
namespace {

using namespace std::chrono_literals;

constexpr double least_held_fraction = 1 - algorithms::most_fetched_fraction;
// A card that has done with less all the same may try the next epochs too.
constexpr double growth_worth_trying = 1.02;

/// This much more of a dataset gives about a tenth more hashrate, which soon pays for a build.
std::uint64_t clear_gain(std::uint64_t dataset_bytes) {
    return dataset_bytes / 500;
}

}  // namespace

void CardRoom::start_new_worker(const worker::DeviceInfo& device) {
    worker_ = {.memory_bytes = device.is_cpu ? 0 : device.memory_bytes};
}

void CardRoom::note(const worker::Room& room) {
    worker_.room = room.bytes;
    const std::uint64_t enough =
        std::min(worker_.built_bytes, worker_.room_at_build + clear_gain(worker_.built_bytes));
    worker_.promising_answers = is_partial() && room.bytes >= enough ? worker_.promising_answers + 1 : 0;
    if (shortage_ && shortage_->room &&
        room.bytes >= *shortage_->room + clear_gain(shortage_->dataset_bytes)) {
        shortage_.reset();
    }
}

void CardRoom::note_built(std::uint64_t dataset_bytes, const worker::Built& built) {
    if (std::exchange(worker_.built, built.dataset) != built.dataset ||
        built.held_fraction > worker_.held_fraction) {
        worker_.next_enlarging = Time::min();
        worker_.enlarging_wait.reset();
    }
    worker_.built_bytes = dataset_bytes;
    worker_.held_fraction = built.held_fraction;
    if (built.seconds > 0) {
        // The worker has sent this just before the build, so memory that came free during it counts as a
        // gain.
        worker_.room_at_build = bytes();
        worker_.promising_answers = 0;
    }
    if (shortage_ && dataset_bytes >= shortage_->dataset_bytes) {
        shortage_.reset();
    }
}

void CardRoom::note_shortage(std::uint64_t dataset_bytes, Time now) {
    shortage_ = {dataset_bytes, worker_.room, now + memory_of_unusable_work};
    worker_.built_bytes = 0;
    worker_.held_fraction.reset();
}

bool CardRoom::should_ask(Time now, bool is_waiting) {
    const Duration interval = is_waiting || is_partial() ? 5s : 60s;
    if (!worker_.can_hold_part || (worker_.asked_at && now - *worker_.asked_at < interval)) {
        return false;
    }
    worker_.asked_at = now;
    return true;
}

bool CardRoom::is_far_too_large(std::uint64_t dataset_bytes) const {
    if (!worker_.room && worker_.memory_bytes == 0) {
        return false;
    }
    if (!worker_.can_hold_part) {
        return dataset_bytes >= bytes();
    }
    return static_cast<double>(dataset_bytes) >
           std::max(static_cast<double>(bytes()) / least_held_fraction,
                    static_cast<double>(worker_.built_bytes) * growth_worth_trying);
}

bool CardRoom::has_lately_failed(std::uint64_t dataset_bytes, Time now) const {
    return shortage_ && dataset_bytes >= shortage_->dataset_bytes && now < shortage_->forget_at;
}

bool CardRoom::may_fit(std::uint64_t dataset_bytes, Time now) const {
    return !is_far_too_large(dataset_bytes) && !has_lately_failed(dataset_bytes, now);
}

// A failure alone proves nothing, since another program may have held the memory only for a moment.
bool CardRoom::cannot_fit(std::uint64_t dataset_bytes, Time now) const {
    return is_far_too_large(dataset_bytes) ||
           (has_lately_failed(dataset_bytes, now) && worker_.room && dataset_bytes > *worker_.room);
}

// Memory must stay free for two answers. If a plugin promises more room than it then finds, the tries grow
// rare, unless it promises clearly more than the last time.
bool CardRoom::should_enlarge(Time now) const {
    return is_partial() && worker_.promising_answers >= 2 &&
           (now >= worker_.next_enlarging ||
            bytes() >= worker_.room_at_enlarging + clear_gain(worker_.built_bytes));
}

void CardRoom::note_enlarging(Time now) {
    worker_.promising_answers = 0;
    worker_.room_at_enlarging = bytes();
    worker_.next_enlarging = now + worker_.enlarging_wait.next(1min, 12h);
}

}  // namespace adit::mining
