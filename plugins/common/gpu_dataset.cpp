#include "common/gpu_dataset.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "common/launch.hpp"

namespace adit::gpu {
namespace {

constexpr u32 page_items = page_bytes / ADIT_ITEM_BYTES;

// A launch then takes 5 to 50 ms: short enough to give up promptly and to stay clear of a display's watchdog.
constexpr u32 build_blocks_per_compute_unit = 64;

u64 light_bytes(const adit_dataset_spec& spec) {
    return u64{spec.light_cache_items} * ADIT_ITEM_BYTES;
}

// The largest caches come in two halves that each keep their own copy of a line.
u64 cached_bytes(const Runtime& runtime) {
    return runtime.traits().cache_bytes / 2;
}

// Launches slices of the dataset on the queues in turn, so that one's tail overlaps the next.
class Builder {
public:
    Builder(Runtime& runtime, Kernel kernel, const adit_dataset_spec& spec, Buffer light)
        : runtime_(runtime), kernel_(kernel), spec_(spec), light_(std::move(light)) {
        runtime_.write(0, light_, std::as_bytes(std::span(spec.light_cache, light_bytes(spec))));
        runtime_.wait(0);
    }

    void build(const Chunk& chunk) {
        const DeviceTraits& traits = runtime_.traits();
        const u32 slice_items = traits.compute_units * build_blocks_per_compute_unit * ADIT_BLOCK_THREADS;
        BuildJob job{.light_items = make_divisor(spec_.light_cache_items),
                     .cached_items = static_cast<u32>(cached_bytes(runtime_) / ADIT_ITEM_BYTES),
                     .parents = spec_.parents,
                     .chunk_first_item = chunk.first_page * page_items,
                     .first_item = chunk.first_page * page_items};
        for (u32 left = chunk.pages * page_items; left > 0; left -= job.count) {
            retire_oldest();
            if (!report()) {
                drain();
                throw sdk::Error(ADIT_CANCELLED, "the dataset build was given up");
            }
            job.count = std::min(left, slice_items);
            launch(runtime_, queue_, kernel_, divide_rounding_up(job.count, ADIT_BLOCK_THREADS),
                   ADIT_BLOCK_THREADS, job, light_, chunk.buffer);
            running_[queue_] = job.count;
            job.first_item += job.count;
        }
    }

    void finish() {
        drain();
        report();
    }

private:
    void retire_oldest() {
        queue_ = (queue_ + 1) % queue_count;
        runtime_.wait(queue_);
        done_ += std::exchange(running_[queue_], 0);
    }

    void drain() {
        for (unsigned i = 0; i < queue_count; ++i) {
            retire_oldest();
        }
    }

    bool report() const {
        return spec_.progress(spec_.progress_context, done_, u64{spec_.pages} * page_items) != 0;
    }

    Runtime& runtime_;
    Kernel kernel_;
    const adit_dataset_spec& spec_;
    Buffer light_;
    std::array<u32, queue_count> running_{};
    unsigned queue_ = 0;
    u64 done_ = 0;
};

}  // namespace

GpuDataset::GpuDataset(Runtime& runtime, Kernel build, const adit_dataset_spec& spec, u32 least_chunks)
    : runtime_(runtime), memory_(runtime, spec.pages, least_chunks, light_bytes(spec)) {
    // A light cache that fits stays there by itself.
    const auto reservation =
        light_bytes(spec) > cached_bytes(runtime) ? runtime.reserve_cache(cached_bytes(runtime)) : nullptr;
    Builder builder(runtime, build, spec, memory_.take_scratch());
    for (const Chunk& chunk : memory_.chunks()) {
        builder.build(chunk);
    }
    builder.finish();
}

void GpuDataset::read_items(std::uint32_t first, std::span<std::uint8_t> items) {
    u64 offset = u64{first} * ADIT_ITEM_BYTES;
    if (offset + items.size() > memory_.pages() * page_bytes) {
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
