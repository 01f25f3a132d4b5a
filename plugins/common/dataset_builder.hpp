// Fills a dataset's memory, at once or a little at a time.
#pragma once

#include <adit/plugin.h>

#include <array>

#include "common/paged_memory.hpp"

namespace adit::gpu {

/// Its calls throw ADIT_CANCELLED if the spec's progress call gives up.
class DatasetBuilder {
public:
    /// Takes the memory's scratch buffer for the light cache.
    DatasetBuilder(Runtime& runtime, Kernel kernel, const adit_dataset_spec& spec, PagedMemory& memory);
    ~DatasetBuilder();
    DatasetBuilder(const DatasetBuilder&) = delete;
    DatasetBuilder& operator=(const DatasetBuilder&) = delete;

    /// Builds it all, with the card to itself.
    void run();

    /// Beside the batches, starts a step that reads about this much memory. Returns true once all is built.
    bool advance(u64 traffic_bytes);

private:
    void upload(u64 most_bytes);
    void start_slice(unsigned queue, u64 most_items);
    void retire(unsigned queue);
    void report() const;

    Runtime& runtime_;
    Kernel kernel_;
    adit_dataset_spec spec_;
    const PagedMemory& memory_;
    Buffer light_;
    u64 uploaded_bytes_ = 0;
    u32 items_;
    u32 started_ = 0;
    u32 done_ = 0;
    std::array<u32, queue_count> running_{};
};

inline u64 light_bytes(const adit_dataset_spec& spec) {
    return u64{spec.light_cache_items} * ADIT_ITEM_BYTES;
}

}  // namespace adit::gpu
