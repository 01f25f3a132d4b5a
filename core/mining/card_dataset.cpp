#include "mining/card_dataset.hpp"

namespace adit::mining {
namespace {

using namespace std::chrono_literals;

/// A pool that has stayed with an epoch for so long is not just alternating.
constexpr auto steady_time = 15s;

}  // namespace

// With a pool that alternates between two epochs, a card that followed each job would finish no build. So a
// build is cut short only once, and a card that has no room for both settles on one of them.
bool CardDataset::should_request(const Data& wanted, Time now) {
    if (std::exchange(wanted_, wanted->prepare.dataset) != wanted->prepare.dataset) {
        wanted_since_ = now;
    }
    if (wanted == data_) {
        return retry_at_ && now >= *retry_at_;
    }
    // However fast blocks come, the table of an earlier one is worthless.
    const bool is_later_block = is_routine(wanted) && wanted->epoch.number > data_->epoch.number;
    if (is_later_block || now - wanted_since_ >= steady_time || is_out_of_memory_) {
        return true;
    }
    return is_building_ ? !must_finish_ : has_spare(wanted) || now >= builds_.next_allowed();
}

void CardDataset::note_request(Data wanted, Time now) {
    if (wanted != data_) {
        const auto before = data_ ? std::optional(data_->prepare.dataset) : std::nullopt;
        if (is_building_ && !is_out_of_memory_) {
            given_up_ = {before, given_up_.front()};
        } else {
            in_use_before_ = is_out_of_memory_ ? std::nullopt : before;
        }
        must_finish_ = std::ranges::count(given_up_, wanted->prepare.dataset) > 0;
        is_out_of_memory_ = false;
        retry_wait_.reset();
    }
    data_ = std::move(wanted);
    requested_at_ = now;
    is_building_ = true;
    build_fraction_ = 0;
    retry_at_.reset();
    spare_.reset();
    asked_ahead_.reset();
}

bool CardDataset::note_request_ahead(const Data& next) {
    if (std::exchange(asked_ahead_, next->prepare.dataset) == next->prepare.dataset) {
        return false;
    }
    spare_ = has_spare(next) ? spare_ : std::nullopt;
    return true;
}

bool CardDataset::note(const worker::Progress& progress) {
    if (!is_requested(progress.dataset)) {
        return false;
    }
    is_out_of_memory_ = false;
    return std::exchange(build_fraction_, progress.fraction) != progress.fraction;
}

bool CardDataset::note(const worker::Built& built, Time now) {
    if (is_ahead(built.dataset)) {
        spare_ = built.dataset;
    }
    if (!is_requested(built.dataset) || !std::exchange(is_building_, false)) {
        return false;
    }
    is_out_of_memory_ = false;
    // A change without a build was a swap, so the dataset that was in use is now the spare.
    if (built.seconds > 0) {
        builds_.allow(now);
    } else if (in_use_before_ != built.dataset) {
        spare_ = in_use_before_;
    }
    return true;
}

bool CardDataset::note(const worker::OutOfMemory& shortage, Time now) {
    if (!is_requested(shortage.dataset)) {
        return false;
    }
    is_building_ = false;
    is_out_of_memory_ = true;
    retry_at_ = now + retry_wait_.next(2s, 15s);
    return true;
}

}  // namespace adit::mining
