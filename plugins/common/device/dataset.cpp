#include "common/device/dataset.hpp"

#include <algorithm>
#include <utility>

#include "common/device/options.hpp"

namespace adit::gpu {
namespace {

constexpr u32 page_items = page_bytes / ADIT_ITEM_BYTES;

// A launch then takes 5 to 50 ms: short enough to give up promptly and to stay clear of a display's watchdog.
constexpr u32 most_blocks_per_compute_unit = 64;

// Over the single PCIe lane of a mining riser, this much takes about as long as a batch.
constexpr u64 upload_step_bytes = 1 << 20;

// This many items load all compute units evenly.
u64 slice_unit(const Runtime& runtime) {
    return u64{runtime.traits().compute_units} * ADIT_BLOCK_THREADS;
}

std::vector<SearchVariant> variants_for(const Search& search, const DatasetMemory& memory) {
    std::vector<SearchVariant> variants;
    for (const u32 on_missing : memory.on_missing) {
        for (SearchVariant& variant : search.variants(on_missing != ADIT_NONE_MISSING)) {
            if (on_missing != ADIT_NONE_MISSING) {
                variant.name = missing_pages_choices[on_missing - ADIT_SKIP_MISSING] + (", " + variant.name);
            }
            variant.on_missing = on_missing;
            variants.push_back(std::move(variant));
        }
    }
    return variants;
}

}  // namespace

GpuDataset::GpuDataset(Runtime& runtime, const Builder& builder, const adit_dataset_spec& spec,
                       Search& search, DatasetMemory memory, Buffer light)
    : variants(variants_for(search, memory)),
      runtime_(runtime),
      builder_(builder),
      spec_(spec),
      search_(search),
      memory_(std::move(memory)),
      borrows_(!light && light_bytes(spec) > 0),
      light_(std::move(light)),
      items_((memory_.missing ? spec.pages : memory_.held.pages()) * page_items) {
    if (borrows_) {
        light_ = memory_.held.chunks().front().buffer;
    }
}

bool GpuDataset::can_borrow(const adit_dataset_spec& spec, const DatasetMemory& memory) {
    return memory.held.chunks().front().pages * page_bytes >= 2 * light_bytes(spec);
}

GpuDataset::~GpuDataset() {
    end_build();
}

DatasetMemory GpuDataset::take_memory() {
    end_build();
    return std::move(memory_);
}

// The host's light cache and the card's buffers are in use until the queues are empty.
void GpuDataset::end_build() {
    if (!std::exchange(is_building_, false)) {
        return;
    }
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
    const u64 cached = DagBuilder::cached_bytes(runtime_);
    const auto reservation = light_bytes(spec_) > cached ? runtime_.reserve_cache(cached) : nullptr;
    upload_light_cache(light_bytes(spec_));
    runtime_.wait(background_queue);
    // The items whose place the light cache has borrowed are built next to it, and wait on the host until the
    // end.
    std::vector<std::byte> displaced(borrows_ ? light_bytes(spec_) : 0);
    if (borrows_) {
        build_until(spec_.light_cache_items, spec_.light_cache_items);
        runtime_.read(background_queue, light_, displaced.size(), displaced);
        runtime_.wait(background_queue);
    }
    build_until(items_, 0);
    if (borrows_) {
        runtime_.write(background_queue, light_, 0, displaced);
    }
    runtime_.wait(background_queue);
    end_build();
}

// The queues take turns, so that one slice's tail overlaps the next.
void GpuDataset::build_until(u32 end, u32 shift) {
    for (unsigned queue = 0; done_ < end; queue = (queue + 1) % batch_queue_count) {
        finish_slice(queue);
        report_progress();
        start_slice(queue, end - started_, shift);
    }
}

void GpuDataset::advance(u64 traffic_bytes) {
    if (!is_building_) {
        return;
    }
    finish_slice(background_queue);
    report_progress();
    if (uploaded_bytes_ < light_bytes(spec_)) {
        upload_light_cache(upload_step_bytes);
    } else {
        const u64 unit = slice_unit(runtime_);
        const u64 units = builder_.items_worth(spec_, traffic_bytes) / unit;
        start_slice(background_queue, std::max<u64>(units, 1) * unit, 0);
    }
    if (done_ == items_) {
        end_build();
    }
}

void GpuDataset::upload_light_cache(u64 most_bytes) {
    const u64 bytes = std::min(most_bytes, light_bytes(spec_) - uploaded_bytes_);
    if (bytes == 0) {
        return;
    }
    runtime_.write(background_queue, light_, uploaded_bytes_,
                   std::as_bytes(std::span(spec_.light_cache + uploaded_bytes_, bytes)));
    uploaded_bytes_ += bytes;
}

// Each item is stored `shift` places after its own.
void GpuDataset::start_slice(unsigned queue, u64 most_items, u32 shift) {
    if (started_ == items_ || most_items == 0) {
        return;
    }
    const PagedMemory& held = memory_.held;
    const u32 page = started_ / page_items;
    const Chunk chunk = page < held.pages()
                            ? held.chunks()[page / held.chunk_pages()]
                            : Chunk{memory_.missing, held.pages(), spec_.pages - held.pages()};
    const u64 left_in_chunk = (chunk.first_page + chunk.pages) * page_items - started_;
    const auto count = static_cast<u32>(
        std::min({left_in_chunk, most_items, most_blocks_per_compute_unit * slice_unit(runtime_)}));
    builder_.start(queue, spec_,
                   {started_, count, started_ - chunk.first_page * page_items + shift, chunk.buffer, light_});
    running_[queue] = count;
    started_ += count;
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

const DatasetMemory& GpuDataset::memory() const {
    if (is_building_) {
        throw sdk::Error(ADIT_INVALID_ARGUMENT, "the dataset is not whole yet");
    }
    return memory_;
}

void GpuDataset::read_items(std::uint32_t first, std::span<std::uint8_t> items) {
    u64 offset = u64{first} * ADIT_ITEM_BYTES;
    const PagedMemory& held = memory().held;
    if (offset + items.size() > held.pages() * page_bytes) {
        throw sdk::Error(ADIT_INVALID_ARGUMENT, "the items lie past those that the card holds");
    }
    const u64 chunk_bytes = held.chunk_pages() * page_bytes;
    for (std::span<std::byte> left = std::as_writable_bytes(items); !left.empty();) {
        const u64 within = offset % chunk_bytes;
        const u64 size = std::min<u64>(left.size(), chunk_bytes - within);
        runtime_.read(0, held.chunks()[offset / chunk_bytes].buffer, within, left.first(size));
        left = left.subspan(size);
        offset += size;
    }
    runtime_.wait(0);
    builder_.restore(items);
}

}  // namespace adit::gpu
