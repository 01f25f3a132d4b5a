#pragma once

#include "base/pacing.hpp"
#include "mining/host_dataset.hpp"

namespace adit::mining {

/// Keeps track of which datasets one worker has, and decides when it may be asked for another. It sends
/// nothing.
class CardDataset {
public:
    using Data = std::shared_ptr<const HostDataset>;

    /// Whether searches can follow the last request, which was for this dataset.
    bool is_usable(const Data& wanted) const { return wanted == data_ && !retry_at_; }
    /// Whether the worker has it as a spare, so that a change to it is no build.
    bool has_spare(const Data& wanted) const { return spare_ == wanted->prepare.dataset; }
    /// Whether this one only takes the place of another block's table, as happens every few minutes.
    bool is_routine(const Data& wanted) const {
        return data_ && data_->epoch.lasts_one_block && wanted->epoch.lasts_one_block && !is_out_of_memory_;
    }
    /// Whether a request for this one would cost the worker another, which it has or is building.
    bool has_other_than(const Data& wanted) const { return data_ && wanted != data_ && !is_out_of_memory_; }
    /// Call it whenever the job needs this dataset. Returns whether to ask the worker for it now.
    bool should_request(const Data& wanted, Time now);
    /// Ends the wait after a failed allocation.
    void retry_now() { retry_at_ = retry_at_ ? std::optional(Time::min()) : std::nullopt; }
    void note_request(Data wanted, Time now);
    /// Returns false if that dataset has been asked for already.
    bool note_request_ahead(const Data& next);

    /// These return false unless the report is news about the last request.
    bool note(const worker::Progress& progress);
    bool note(const worker::Built& built, Time now);
    bool note(const worker::OutOfMemory& shortage, Time now);

    const Data& data() const { return data_; }
    bool is_ahead(std::uint64_t dataset) const { return dataset == asked_ahead_; }
    bool is_building() const { return is_building_; }
    Time requested_at() const { return requested_at_; }
    double build_fraction() const { return build_fraction_; }
    /// Whether the dataset that is needed did not fit, and no later try has got under way.
    bool is_out_of_memory() const { return is_out_of_memory_ && is_requested(wanted_); }

private:
    bool is_requested(std::uint64_t dataset) const { return data_ && data_->prepare.dataset == dataset; }

    Data data_;  ///< The dataset of the last request.
    Time requested_at_;
    bool is_building_ = false;
    double build_fraction_ = 0;
    bool is_out_of_memory_ = false;
    std::optional<Time> retry_at_;
    BackOff retry_wait_;

    std::optional<std::uint64_t> in_use_before_;
    std::optional<std::uint64_t> spare_;
    std::optional<std::uint64_t> asked_ahead_;

    std::uint64_t wanted_ = 0;
    Time wanted_since_;
    std::array<std::optional<std::uint64_t>, 2> given_up_;  ///< The last two builds that were cut short.
    bool must_finish_ = false;
    RateLimit builds_{6, std::chrono::minutes{5}};
};

}  // namespace adit::mining
