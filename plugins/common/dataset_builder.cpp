#include "common/dataset_builder.hpp"

#include <adit/plugin.hpp>
#include <algorithm>
#include <utility>

#include "common/launch.hpp"

namespace adit::gpu {
namespace {

constexpr u32 page_items = page_bytes / ADIT_ITEM_BYTES;

// A launch then takes 5 to 50 ms: short enough to give up promptly and to stay clear of a display's watchdog.
constexpr u32 most_blocks_per_compute_unit = 64;

// A batch's time on the single PCIe lane of a mining riser.
constexpr u64 upload_step_bytes = 1 << 20;

// The largest caches come in two halves that each keep their own copy of a line.
u64 cached_bytes(const Runtime& runtime) {
    return runtime.traits().cache_bytes / 2;
}

}  // namespace

DatasetBuilder::DatasetBuilder(Runtime& runtime, Kernel kernel, const adit_dataset_spec& spec,
                               PagedMemory& memory)
    : runtime_(runtime),
      kernel_(kernel),
      spec_(spec),
      memory_(memory),
      light_(memory.take_scratch()),
      items_(memory.pages() * page_items) {}

// The host's light cache and the card's buffers are in use until the queues are empty.
DatasetBuilder::~DatasetBuilder() {
    try {
        for (unsigned queue = 0; queue < queue_count; ++queue) {
            if (running_[queue] > 0 || queue == background_queue) {
                retire(queue);
            }
        }
    } catch (const sdk::Error&) {
        return;  // The card is lost, which its next call reports.
    }
}

void DatasetBuilder::run() {
    // A light cache that fits stays there by itself.
    const u64 cached = cached_bytes(runtime_);
    const auto reservation = light_bytes(spec_) > cached ? runtime_.reserve_cache(cached) : nullptr;
    upload(light_bytes(spec_));
    runtime_.wait(background_queue);
    // The queues take turns, so that one slice's tail overlaps the next.
    for (unsigned queue = 0; done_ < items_; queue = (queue + 1) % batch_queue_count) {
        retire(queue);
        report();
        start_slice(queue, items_);
    }
}

bool DatasetBuilder::advance(u64 traffic_bytes) {
    retire(background_queue);
    report();
    if (uploaded_bytes_ < light_bytes(spec_)) {
        upload(upload_step_bytes);
    } else {
        start_slice(background_queue, traffic_bytes / (u64{spec_.parents} * ADIT_ITEM_BYTES));
    }
    return done_ == items_;
}

void DatasetBuilder::upload(u64 most_bytes) {
    const u64 bytes = std::min(most_bytes, light_bytes(spec_) - uploaded_bytes_);
    runtime_.write(background_queue, light_, uploaded_bytes_,
                   std::as_bytes(std::span(spec_.light_cache + uploaded_bytes_, bytes)));
    uploaded_bytes_ += bytes;
}

void DatasetBuilder::start_slice(unsigned queue, u64 most_items) {
    if (started_ == items_) {
        return;
    }
    const u64 unit = u64{runtime_.traits().compute_units} * ADIT_BLOCK_THREADS;
    const u64 slice_items = std::clamp<u64>(most_items / unit, 1, most_blocks_per_compute_unit) * unit;
    const Chunk& chunk = memory_.chunks()[started_ / page_items / memory_.chunk_pages()];
    const u32 left_in_chunk = (chunk.first_page + chunk.pages) * page_items - started_;
    const BuildJob job{.light_items = make_divisor(spec_.light_cache_items),
                       .cached_items = static_cast<u32>(cached_bytes(runtime_) / ADIT_ITEM_BYTES),
                       .parents = spec_.parents,
                       .chunk_first_item = chunk.first_page * page_items,
                       .first_item = started_,
                       .count = static_cast<u32>(std::min<u64>(left_in_chunk, slice_items))};
    launch(runtime_, queue, kernel_, divide_rounding_up(job.count, ADIT_BLOCK_THREADS), ADIT_BLOCK_THREADS,
           job, light_, chunk.buffer);
    running_[queue] = job.count;
    started_ += job.count;
}

void DatasetBuilder::retire(unsigned queue) {
    runtime_.wait(queue);
    done_ += std::exchange(running_[queue], 0);
}

void DatasetBuilder::report() const {
    if (spec_.progress(spec_.progress_context, done_, items_) == 0 && done_ < items_) {
        throw sdk::Error(ADIT_CANCELLED, "the dataset build was given up");
    }
}

}  // namespace adit::gpu
