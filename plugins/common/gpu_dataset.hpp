// A dataset that is built on the card.
#pragma once

#include <adit/plugin.hpp>
#include <optional>

#include "common/dataset_builder.hpp"

namespace adit::gpu {

class GpuDataset final : public sdk::Dataset {
public:
    /// Only allocates. Throws ADIT_OUT_OF_MEMORY unless spare_bytes would still be free.
    GpuDataset(Runtime& runtime, Kernel build, const adit_dataset_spec& spec, u32 least_chunks,
               u64 spare_bytes = 0);

    /// These two are DatasetBuilder's.
    void build();
    void advance(u64 traffic_bytes);

    void read_items(std::uint32_t first, std::span<std::uint8_t> items) override;

    /// Throws ADIT_INVALID_ARGUMENT until the dataset is whole.
    const PagedMemory& memory() const;

private:
    Runtime& runtime_;
    PagedMemory memory_;
    std::optional<DatasetBuilder> builder_;
};

}  // namespace adit::gpu
