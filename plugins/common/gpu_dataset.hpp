// A dataset that is built on the card.
#pragma once

#include <adit/plugin.hpp>

#include "common/paged_memory.hpp"

namespace adit::gpu {

class GpuDataset final : public sdk::Dataset {
public:
    /// Returns when every item is built. Throws ADIT_CANCELLED if the spec's progress call gives up.
    GpuDataset(Runtime& runtime, Kernel build, const adit_dataset_spec& spec, u32 least_chunks);

    void read_items(std::uint32_t first, std::span<std::uint8_t> items) override;

    const PagedMemory& memory() const { return memory_; }

private:
    Runtime& runtime_;
    PagedMemory memory_;
};

}  // namespace adit::gpu
