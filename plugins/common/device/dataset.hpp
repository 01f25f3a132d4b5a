// A dataset that is built on the card, at once or a little at a time.
#pragma once

#include <adit/plugin.hpp>
#include <array>

#include "common/device/dataset_memory.hpp"
#include "common/device/family.hpp"

namespace adit::gpu {

inline u64 light_bytes(const adit_dataset_spec& spec) {
    return u64{spec.light_cache_items} * ADIT_ITEM_BYTES;
}

/// build() and advance() throw ADIT_CANCELLED if the spec's progress call gives up.
class GpuDataset final : public sdk::Dataset {
public:
    /// `light` is a buffer for the light cache. If there is one and this is null, it borrows the place of the
    /// dataset's first items: can_borrow() must hold, and only build() will do.
    GpuDataset(Runtime& runtime, const Builder& builder, const adit_dataset_spec& spec, Search& search,
               DatasetMemory memory, Buffer light);
    ~GpuDataset() override;
    GpuDataset(const GpuDataset&) = delete;
    GpuDataset& operator=(const GpuDataset&) = delete;

    /// Builds all of it, while the card does nothing else.
    void build();

    /// Starts a step of the build beside the batches. It takes about as long as a search that reads this
    /// much.
    void advance(u64 traffic_bytes);

    void read_items(std::uint32_t first, std::span<std::uint8_t> items) override;

    /// Gives up the build, and hands the memory over to another dataset. This one can then only be dropped.
    DatasetMemory take_memory();

    static bool can_borrow(const adit_dataset_spec& spec, const DatasetMemory& memory);

    Search& search() const { return search_; }
    u32 pages() const { return spec_.pages; }
    /// How many places there are for a hash to read.
    u32 records() const {
        return spec_.elements > 0
                   ? spec_.elements
                   : static_cast<u32>(spec_.pages * page_bytes / search_.hash_function.read_bytes());
    }
    bool is_split() const { return memory_.held.chunks().size() > 1; }

    /// Throws ADIT_INVALID_ARGUMENT until the build has ended.
    const DatasetMemory& memory() const;

    const std::vector<SearchVariant> variants;
    u32 variant = 0;  ///< The index of the one that the host chose.

private:
    void upload_light_cache(u64 most_bytes);
    void build_until(u32 end, u32 shift);
    void start_slice(unsigned queue, u64 most_items, u32 shift);
    void finish_slice(unsigned queue);
    void report_progress() const;
    void end_build();

    Runtime& runtime_;
    const Builder& builder_;
    adit_dataset_spec spec_;
    Search& search_;
    DatasetMemory memory_;
    bool borrows_;
    bool is_building_ = true;
    Buffer light_;  ///< The light cache on the card, until the build has ended.
    u64 uploaded_bytes_ = 0;
    u32 items_;
    u32 started_ = 0;
    u32 done_ = 0;
    std::array<u32, queue_count> running_{};  ///< The items that each queue is computing.
};

}  // namespace adit::gpu
