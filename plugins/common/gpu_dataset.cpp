#include "common/gpu_dataset.hpp"

#include <algorithm>

namespace adit::gpu {
namespace {

PagedMemory allocate(Runtime& runtime, const adit_dataset_spec& spec, u32 least_chunks, u64 spare_bytes) {
    if (is_kawpow(spec)) {
        // The kernel takes its table from the first chunk.
        constexpr u32 table_pages = ADIT_KAWPOW_TABLE_WORDS * sizeof(u32) / page_bytes;
        if (spec.pages < table_pages) {
            throw sdk::Error(ADIT_INVALID_ARGUMENT, "a KawPow dataset has at least 128 pages");
        }
        least_chunks = std::min(least_chunks, spec.pages / table_pages);
    }
    return {runtime, spec.pages, least_chunks, light_bytes(spec), spare_bytes};
}

}  // namespace

GpuDataset::GpuDataset(Runtime& runtime, Kernel build, const adit_dataset_spec& spec, u32 least_chunks,
                       u64 spare_bytes)
    : runtime_(runtime),
      is_kawpow_(gpu::is_kawpow(spec)),
      memory_(allocate(runtime, spec, least_chunks, spare_bytes)),
      builder_(std::in_place, runtime, build, spec, memory_) {}

void GpuDataset::build() {
    if (builder_) {
        builder_->run();
        builder_.reset();
    }
}

void GpuDataset::advance(u64 traffic_bytes) {
    if (builder_ && builder_->advance(traffic_bytes)) {
        builder_.reset();
    }
}

const PagedMemory& GpuDataset::memory() const {
    if (builder_) {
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
