// The batches that a card is working on.
#pragma once

#include <adit/plugin.h>

#include <array>
#include <condition_variable>
#include <memory>
#include <mutex>

#include "common/gpu_dataset.hpp"
#include "common/pacer.hpp"
#include "common/runtime.hpp"

namespace adit::gpu {

/// Each pending batch has a queue of the runtime to itself, so that the next fills the card as one drains.
/// The calls are those of sdk::Device.
class BatchQueue {
public:
    explicit BatchQueue(Runtime& runtime);

    void submit(const adit_batch& batch, SearchKernels kernels, u32 nonces_per_thread,
                const GpuDataset& dataset);
    bool collect(adit_batch_result& result);
    void cancel(u64 generation) noexcept;

private:
    struct Staging {
        SearchResults results;
        u32 stop_ticket;
    };

    struct Slot {
        Buffer results;
        Buffer stop;
        std::shared_ptr<Staging> staging;
        SearchKernels kernels;
        SearchCounts earlier{};
        u32 count = 0;
        bool ends_at_share = false;
        bool launched = false;
        // Guarded by mutex_. A stop names its batch by ticket, so one that lands late stops no other.
        u64 generation = 0;
        u32 ticket = 0;
        bool stoppable = false;
    };

    bool admit(Slot& slot, u64 generation);
    void start(unsigned queue, const adit_batch& batch, u32 nonces_per_thread, const GpuDataset& dataset);
    void await_on_time(unsigned queue);
    bool sleep_until(Pacer::Clock::time_point time, const Slot& slot);

    Runtime& runtime_;
    std::array<Slot, batch_queue_count> slots_;
    u64 submitted_ = 0;
    u64 collected_ = 0;
    Pacer pacer_;
    std::mutex mutex_;
    std::condition_variable stopped_;
    u64 live_generation_ = 0;
};

}  // namespace adit::gpu
