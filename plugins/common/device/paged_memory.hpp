// Device memory in pages of 128 bytes, spread over as many buffers as it takes.
#pragma once

#include <vector>

#include "common/runtime/runtime.hpp"

namespace adit::gpu {

/// One of the buffers.
struct Chunk {
    Buffer buffer;
    u32 first_page;
    u32 pages;
};

class PagedMemory {
public:
    /// Throws ADIT_OUT_OF_MEMORY unless spare_bytes would still be free. It also allocates a scratch buffer,
    /// unless scratch_bytes is 0, so that the message can name the whole need. Very few pages may make fewer
    /// chunks than least_chunks.
    PagedMemory(Runtime& runtime, u64 pages, u32 least_chunks, u64 scratch_bytes, u64 spare_bytes = 0);

    u32 pages() const { return pages_; }
    /// The pages in each chunk. The last chunk may have fewer.
    u32 chunk_pages() const { return chunk_pages_; }
    const std::vector<Chunk>& chunks() const { return chunks_; }
    /// The ADIT_MAX_CHUNKS arguments of a kernel that reads split memory.
    std::vector<void*> chunk_arguments() const;
    Buffer take_scratch() { return std::move(scratch_); }

private:
    u32 pages_ = 0;
    u32 chunk_pages_ = 0;
    std::vector<Chunk> chunks_;
    Buffer scratch_;
};

/// Throws ADIT_OUT_OF_MEMORY if the card has no room.
Buffer allocate_buffer(Runtime& runtime, u64 bytes);

}  // namespace adit::gpu
