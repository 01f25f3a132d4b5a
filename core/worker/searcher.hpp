#pragma once

#include "worker/batch_sizer.hpp"
#include "worker/channel.hpp"
#include "worker/device.hpp"

#include <deque>

namespace adit::worker {

/// Cuts a search into batches, keeps the device's queue full, and reports what comes back.
class Searcher {
public:
    Searcher(Device& device, const Channel& channel)
        : device_(device), channel_(channel), sizer_(device.limits()) {}

    /// With no batch pending. Ends the search; later ones run on this dataset, or not at all if it is null.
    void use(adit_dataset* dataset);

    void handle(const Search& search);
    void handle(const Idle& idle);
    void handle(const MoreNonces& more);
    void handle(const AllowHits& allowed) { hits_allowed_ = allowed.total; }

    /// Fills the queue and waits for the oldest batch. Returns false if there is nothing to do. A caller that
    /// has work between batches is in a hurry, and gets short ones.
    bool step(bool in_a_hurry);

    /// Waits for every pending batch.
    void drain();

    std::uint64_t hashes_done() const { return hashes_done_; }

private:
    bool can_submit() const;
    void submit(bool in_a_hurry);
    void ask_for_nonces();
    void collect();
    void report();

    Device& device_;
    const Channel& channel_;
    BatchSizer sizer_;
    adit_dataset* dataset_ = nullptr;

    Search search_;
    std::deque<NonceRange> nonces_;
    bool asked_for_nonces_ = false;
    std::uint64_t hits_sent_ = 0;
    std::uint64_t hits_allowed_ = UINT64_MAX;

    std::deque<adit_batch> pending_;
    Clock::time_point oldest_began_;
    std::uint64_t hashes_done_ = 0;
    Results unsent_;
    Clock::time_point last_report_;
};

}  // namespace adit::worker
