#include "common/device/paged_memory.hpp"

#include <adit/plugin.hpp>
#include <algorithm>
#include <string>

namespace adit::gpu {
namespace {

constexpr u64 mebibyte = 1 << 20;

[[noreturn]] void out_of_memory(const Runtime& runtime, u64 needed, u64 free,
                                const std::string& remark = {}) {
    throw sdk::Error(ADIT_OUT_OF_MEMORY, runtime.traits().name + " needs " +
                                             std::to_string((needed - 1) / mebibyte + 1) + " MiB and has " +
                                             std::to_string(free / mebibyte) + " MiB free" + remark);
}

// Chunks hold pairs of pages, so that no 256-byte read straddles two of them.
u32 plan_chunk_pages(u32 pages, u32 least_chunks, u64 max_buffer_bytes) {
    if (least_chunks <= 1 && pages * page_bytes <= max_buffer_bytes) {
        return pages;
    }
    const u32 pairs = divide_rounding_up(pages, 2);
    const u64 most_pairs = std::max<u64>(max_buffer_bytes / (2 * page_bytes), 1);
    const u32 chunks = std::max(least_chunks, divide_rounding_up(pairs, most_pairs));
    return std::min(pages, 2 * divide_rounding_up(pairs, chunks));
}

}  // namespace

PagedMemory::PagedMemory(Runtime& runtime, u64 pages, u32 least_chunks, u64 scratch_bytes, u64 spare_bytes) {
    const u64 needed = pages * page_bytes + scratch_bytes;
    const u64 free = runtime.free_bytes();
    if (needed > free) {
        out_of_memory(runtime, needed, free);
    }
    if (needed + spare_bytes > free) {
        out_of_memory(runtime, needed, free,
                      ", of which " + std::to_string(spare_bytes / mebibyte) + " MiB are to stay free");
    }
    if (pages >= u64{1} << 31) {
        out_of_memory(runtime, needed, free, ", but the kernels address less than 256 GiB");
    }
    const u64 max_buffer_bytes = runtime.traits().max_buffer_bytes;
    pages_ = static_cast<u32>(pages);
    chunk_pages_ = plan_chunk_pages(pages_, least_chunks, max_buffer_bytes);
    if (divide_rounding_up(pages, chunk_pages_) > ADIT_MAX_CHUNKS || scratch_bytes > max_buffer_bytes) {
        out_of_memory(
            runtime, needed, free,
            ", but one buffer holds at most " + std::to_string(max_buffer_bytes / mebibyte) + " MiB");
    }

    const auto allocate = [&](u64 bytes) {
        Buffer buffer = runtime.allocate(bytes);
        if (!buffer) {
            out_of_memory(runtime, needed, free, ", but the driver refuses that much");
        }
        return buffer;
    };
    for (u32 first = 0; first < pages_; first += chunk_pages_) {
        const u32 count = std::min(chunk_pages_, pages_ - first);
        chunks_.push_back({allocate(count * page_bytes), first, count});
    }
    if (scratch_bytes > 0) {
        scratch_ = allocate(scratch_bytes);
    }
}

std::vector<void*> PagedMemory::chunk_arguments() const {
    std::vector<void*> handles(ADIT_MAX_CHUNKS, chunks_.front().buffer.get());
    std::ranges::transform(chunks_, handles.begin(), [](const Chunk& chunk) { return chunk.buffer.get(); });
    return handles;
}

Buffer allocate_buffer(Runtime& runtime, u64 bytes) {
    Buffer buffer = runtime.allocate(bytes);
    if (!buffer) {
        out_of_memory(runtime, bytes, runtime.free_bytes());
    }
    return buffer;
}

}  // namespace adit::gpu
