#include "common/device/dataset.hpp"

#include <algorithm>
#include <utility>

namespace adit::gpu {
namespace {

constexpr u32 page_items = page_bytes / ADIT_ITEM_BYTES;

// A launch then takes 5 to 50 ms: short enough to give up promptly and to stay clear of a display's watchdog.
constexpr u32 most_blocks_per_compute_unit = 64;

// Over the single PCIe lane of a mining riser, this much takes about as long as a batch.
constexpr u64 upload_step_bytes = 1 << 20;

u64 light_bytes(const adit_dataset_spec& spec) {
    return u64{spec.light_cache_items} * ADIT_ITEM_BYTES;
}

// The largest caches come in two halves that each keep their own copy of a line.
u64 cached_bytes(const Runtime& runtime) {
    return runtime.traits().cache_bytes / 2;
}

}  // namespace

GpuDataset::GpuDataset(Runtime& runtime, Kernel build_kernel, const adit_dataset_spec& spec, Search& search,
                       u32 least_chunks, u64 spare_bytes)
    : runtime_(runtime),
      build_kernel_(build_kernel),
      spec_(spec),
      search_(search),
      memory_(runtime, spec.pages, std::min(least_chunks, search.prepare(spec)), light_bytes(spec),
              spare_bytes),
      light_(memory_.take_scratch()),
      items_(memory_.pages() * page_items) {}

GpuDataset::~GpuDataset() {
    if (light_) {
        end_build();
    }
}

// The host's light cache and the card's buffers are in use until the queues are empty.
void GpuDataset::end_build() {
    const Buffer light = std::move(light_);
    try {
        for (unsigned queue = 0; queue < queue_count; ++queue) {
            if (running_[queue] > 0 || queue == background_queue) {
                finish_slice(queue);
            }
        }
    } catch (const sdk::Error&) {
        return;  // The card is lost, which its next call reports.
    }
}

void GpuDataset::build() {
    // A light cache that fits in the card's cache stays there without a reservation.
    const u64 cached = cached_bytes(runtime_);
    const auto reservation = light_bytes(spec_) > cached ? runtime_.reserve_cache(cached) : nullptr;
    upload_light_cache(light_bytes(spec_));
    runtime_.wait(background_queue);
    // The queues take turns, so that one slice's tail overlaps the next.
    for (unsigned queue = 0; done_ < items_; queue = (queue + 1) % batch_queue_count) {
        finish_slice(queue);
        report_progress();
        start_slice(queue, items_);
    }
    end_build();
}

void GpuDataset::advance(u64 traffic_bytes) {
    if (!light_) {
        return;
    }
    finish_slice(background_queue);
    report_progress();
    if (uploaded_bytes_ < light_bytes(spec_)) {
        upload_light_cache(upload_step_bytes);
    } else {
        start_slice(background_queue, traffic_bytes / (u64{spec_.parents} * ADIT_ITEM_BYTES));
    }
    if (done_ == items_) {
        end_build();
    }
}

void GpuDataset::upload_light_cache(u64 most_bytes) {
    const u64 bytes = std::min(most_bytes, light_bytes(spec_) - uploaded_bytes_);
    runtime_.write(background_queue, light_, uploaded_bytes_,
                   std::as_bytes(std::span(spec_.light_cache + uploaded_bytes_, bytes)));
    uploaded_bytes_ += bytes;
}

void GpuDataset::start_slice(unsigned queue, u64 most_items) {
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
    launch(runtime_, queue, build_kernel_, divide_rounding_up(job.count, ADIT_BLOCK_THREADS),
           ADIT_BLOCK_THREADS, job, light_, chunk.buffer);
    running_[queue] = job.count;
    started_ += job.count;
}

void GpuDataset::finish_slice(unsigned queue) {
    runtime_.wait(queue);
    done_ += std::exchange(running_[queue], 0);
}

void GpuDataset::report_progress() const {
    if (spec_.progress(spec_.progress_context, done_, items_) == 0 && done_ < items_) {
        throw sdk::Error(ADIT_CANCELLED, "the dataset build was given up");
    }
}

const PagedMemory& GpuDataset::memory() const {
    if (light_) {
        throw sdk::Error(ADIT_INVALID_ARGUMENT, "the dataset is not whole yet");
    }
    return memory_;
}

void GpuDataset::read_items(std::uint32_t first, std::span<std::uint8_t> items) {
    u64 offset = u64{first} * ADIT_ITEM_BYTES;
    if (offset + items.size() > memory().pages() * page_bytes) {
        throw sdk::Error(ADIT_INVALID_ARGUMENT, "the items lie past the end of the dataset");
    }
    const u64 chunk_bytes = memory_.chunk_pages() * page_bytes;
    for (std::span<std::byte> left = std::as_writable_bytes(items); !left.empty();) {
        const u64 within = offset % chunk_bytes;
        const u64 size = std::min<u64>(left.size(), chunk_bytes - within);
        runtime_.read(0, memory_.chunks()[offset / chunk_bytes].buffer, within, left.first(size));
        left = left.subspan(size);
        offset += size;
    }
    runtime_.wait(0);
}

}  // namespace adit::gpu
