// A dataset that is built on the card, at once or a little at a time.
#pragma once

#include <adit/plugin.hpp>
#include <array>

#include "common/device/family.hpp"
#include "common/device/paged_memory.hpp"

namespace adit::gpu {

/// build() and advance() throw ADIT_CANCELLED if the spec's progress call gives up.
class GpuDataset final : public sdk::Dataset {
public:
    /// Only allocates. Throws ADIT_OUT_OF_MEMORY unless spare_bytes would still be free.
    GpuDataset(Runtime& runtime, Kernel build_kernel, const adit_dataset_spec& spec, Search& search,
               u32 least_chunks, u64 spare_bytes);
    ~GpuDataset() override;
    GpuDataset(const GpuDataset&) = delete;
    GpuDataset& operator=(const GpuDataset&) = delete;

    /// Builds all of it, while the card does nothing else.
    void build();

    /// Starts a step of the build beside the batches. The step reads about this much memory.
    void advance(u64 traffic_bytes);

    void read_items(std::uint32_t first, std::span<std::uint8_t> items) override;

    Search& search() const { return search_; }
    bool is_split() const { return memory_.chunks().size() > 1; }

    /// Throws ADIT_INVALID_ARGUMENT until the dataset is whole.
    const PagedMemory& memory() const;

    u32 variant = 0;  ///< The index of the search's variant that the host chose.

private:
    void upload_light_cache(u64 most_bytes);
    void start_slice(unsigned queue, u64 most_items);
    void finish_slice(unsigned queue);
    void report_progress() const;
    void end_build();

    Runtime& runtime_;
    Kernel build_kernel_;
    adit_dataset_spec spec_;
    Search& search_;
    PagedMemory memory_;
    Buffer light_;  ///< The light cache on the card. It is null once the build has ended.
    u64 uploaded_bytes_ = 0;
    u32 items_;
    u32 started_ = 0;
    u32 done_ = 0;
    std::array<u32, queue_count> running_{};  ///< The items that each queue is computing.
};

}  // namespace adit::gpu
