#include "common/device/batch_queue.hpp"

#include <adit/plugin.hpp>
#include <algorithm>
#include <cstring>
#include <utility>

namespace adit::gpu {
namespace {

static_assert(ADIT_RESULT_HITS == ADIT_MAX_HITS && sizeof(SearchHit) == sizeof(adit_hit));
static_assert(ADIT_RESULT_HINTS == ADIT_MAX_HINTS && sizeof(SearchHint) == sizeof(adit_hint));

// A short batch stays below this. In a long one the blocks loop, since even blocks that stop at once take
// time to start.
constexpr u32 most_threads_per_compute_unit = 32768;

template <class Value>
std::span<const std::byte> bytes_of(const Value& value) {
    return std::as_bytes(std::span(&value, 1));
}

}  // namespace

BatchQueue::BatchQueue(Runtime& runtime) : runtime_(runtime) {
    for (Slot& slot : slots_) {
        slot.results = allocate_buffer(runtime, sizeof(SearchResults));
        slot.stop = allocate_buffer(runtime, sizeof(u32));
        slot.staging = std::static_pointer_cast<Staging>(runtime.allocate_staging(sizeof(Staging)));
        *slot.staging = {};
        runtime.write(0, slot.results, 0, bytes_of(slot.staging->results));
        runtime.write(0, slot.stop, 0, bytes_of(slot.staging->stop_ticket));
        runtime.wait(0);
    }
}

void BatchQueue::submit(const adit_batch& batch, SearchKernel kernel, const GpuDataset& dataset) {
    if (submitted_ - collected_ == batch_queue_count) {
        throw sdk::Error(ADIT_INVALID_ARGUMENT, "the queue of batches is full");
    }
    const unsigned queue = submitted_ % batch_queue_count;
    Slot& slot = slots_[queue];
    slot.kernel = std::move(kernel);
    slot.count = batch.count;
    slot.ends_at_share = batch.share_boundary > 0;
    slot.launched = issue_ticket(slot, batch.generation);
    if (slot.launched) {
        start(queue, batch, dataset);
    }
    ++submitted_;
}

// Returns false if the batch was cancelled before it came.
bool BatchQueue::issue_ticket(Slot& slot, u64 generation) {
    const std::lock_guard lock(mutex_);
    slot.generation = generation;
    ++slot.ticket;
    slot.stoppable = generation >= live_generation_;
    return slot.stoppable;
}

void BatchQueue::start(unsigned queue, const adit_batch& batch, const GpuDataset& dataset) {
    const Slot& slot = slots_[queue];
    const SearchKernel& kernel = slot.kernel;
    const SearchVariant& variant = dataset.variants.at(dataset.variant);
    const DatasetMemory& memory = dataset.memory();
    const PagedMemory& held = memory.held;
    SearchJob job{.first_nonce = batch.first_nonce,
                  .boundary = batch.boundary,
                  .share_boundary = batch.share_boundary,
                  .pages = make_divisor(dataset.records()),
                  .chunk_pages = make_divisor(held.chunk_pages()),
                  .count = batch.count,
                  .ticket = slot.ticket,
                  .earlier_hits = slot.earlier.hits,
                  .earlier_hints = slot.earlier.hints};
    JobExtra extra{};
    dataset.search().complete_job(batch, job, extra);
    const u32 blocks =
        std::min(divide_rounding_up(batch.count, u64{kernel.block_threads} * variant.nonces_per_thread),
                 runtime_.traits().compute_units * (most_threads_per_compute_unit / kernel.block_threads));

    const auto launch_with = [&](const auto&... pages) {
        launch(runtime_, queue, kernel.entry, blocks, kernel.block_threads, job, slot.results, slot.stop,
               pages...);
    };
    const Buffer& first_chunk = held.chunks().front().buffer;
    const PartialJob part{held.pages(), variant.on_missing};
    const Buffer& missing = memory.missing ? memory.missing : first_chunk;
    switch (kernel.takes) {
        case SearchKernel::Takes::one_buffer:
            launch_with(first_chunk);
            break;
        case SearchKernel::Takes::chunks:
            launch_with(held.chunk_arguments());
            break;
        case SearchKernel::Takes::partial_dataset:
            launch_with(part, missing, held.chunk_arguments());
            break;
        case SearchKernel::Takes::partial_dataset_and_extra:
            launch_with(part, missing, held.chunk_arguments(), extra);
            break;
    }
    runtime_.read(queue, slot.results, 0, std::as_writable_bytes(std::span(&slot.staging->results, 1)));
}

bool BatchQueue::collect(adit_batch_result& result) {
    if (submitted_ == collected_) {
        throw sdk::Error(ADIT_INVALID_ARGUMENT, "no batch is pending");
    }
    const unsigned queue = collected_++ % batch_queue_count;
    Slot& slot = slots_[queue];
    if (!slot.launched) {
        return false;
    }
    if (slot.ends_at_share) {
        runtime_.wait(queue);
    } else {
        wait_by_forecast(queue);
    }
    {
        const std::lock_guard lock(mutex_);
        slot.stoppable = false;
    }
    const SearchResults& found = slot.staging->results;
    const SearchCounts earlier = std::exchange(slot.earlier, found.counts);
    const u32 hits = found.counts.hits - earlier.hits;
    const u32 tried = found.counts.hashes - earlier.hashes;
    result.abandoned = found.counts.abandoned - earlier.abandoned;
    result.hashes = tried - result.abandoned;
    result.hit_count = std::min<u32>(hits, ADIT_MAX_HITS);
    result.overflow = hits - result.hit_count;
    std::memcpy(result.hits, found.hits, result.hit_count * sizeof(adit_hit));
    result.hint_count = std::min<u32>(found.counts.hints - earlier.hints, ADIT_MAX_HINTS);
    std::memcpy(result.hints, found.hints, result.hint_count * sizeof(adit_hint));
    if (slot.ends_at_share || tried != slot.count) {
        forecast_.interrupt();
    }
    return tried == slot.count;
}

// Sleeps until the forecast end of the batch, and then polls. While the next batch keeps the card at work, a
// late poll only delays the result.
void BatchQueue::wait_by_forecast(unsigned queue) {
    const Slot& slot = slots_[queue];
    const unsigned next_queue = collected_ % batch_queue_count;
    const bool has_next = submitted_ > collected_ && slots_[next_queue].launched;
    std::optional<BatchForecast::Clock::time_point> end;
    unsigned poll = 0;
    for (; has_next && !end && poll < BatchForecast::polls; ++poll) {
        const auto time = forecast_.time_of(poll, slot.count);
        if (!time || !sleep_until(*time, slot)) {
            break;
        }
        if (runtime_.is_idle(queue)) {
            end = time;
        }
    }
    if (!end) {
        runtime_.wait(queue);
    }
    const bool card_is_idle = !has_next || runtime_.is_idle(next_queue);
    const bool forecast_was_early = !end && poll == BatchForecast::polls;
    const bool forecast_was_late = end && card_is_idle;
    if (forecast_was_early || forecast_was_late) {
        forecast_.restart();
    } else if (card_is_idle) {
        forecast_.interrupt();
    } else {
        forecast_.record(slot.count, end.value_or(BatchForecast::Clock::now()));
    }
}

// Returns false as soon as the batch is told to stop.
bool BatchQueue::sleep_until(BatchForecast::Clock::time_point time, const Slot& slot) {
    std::unique_lock lock(mutex_);
    return !stopped_.wait_until(lock, time, [&] { return !slot.stoppable; });
}

void BatchQueue::cancel(u64 generation) noexcept {
    const std::lock_guard lock(mutex_);
    live_generation_ = std::max(live_generation_, generation);
    for (Slot& slot : slots_) {
        if (slot.stoppable && slot.generation < live_generation_) {
            slot.stoppable = false;
            slot.staging->stop_ticket = slot.ticket;
            runtime_.signal(slot.stop, &slot.staging->stop_ticket);
        }
    }
    stopped_.notify_one();
}

}  // namespace adit::gpu
