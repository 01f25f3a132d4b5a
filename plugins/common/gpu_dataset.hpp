// A dataset that is built on the card.
#pragma once

#include <adit/plugin.hpp>
#include <optional>
#include <string_view>

#include "common/dataset_builder.hpp"

namespace adit::gpu {

inline bool is_kawpow(const adit_dataset_spec& spec) {
    return std::string_view(spec.algorithm) == "kawpow";
}

class GpuDataset final : public sdk::Dataset {
public:
    /// Only allocates. Throws ADIT_OUT_OF_MEMORY unless spare_bytes would still be free.
    GpuDataset(Runtime& runtime, Kernel build, const adit_dataset_spec& spec, u32 least_chunks,
               u64 spare_bytes = 0);

    /// These two are DatasetBuilder's.
    void build();
    void advance(u64 traffic_bytes);

    void read_items(std::uint32_t first, std::span<std::uint8_t> items) override;

    bool is_kawpow() const { return is_kawpow_; }
    bool is_split() const { return memory_.chunks().size() > 1; }

    /// What a hash reads 64 of: pages, or in KawPow rows of two.
    u64 record_bytes() const { return is_kawpow_ ? 2 * page_bytes : page_bytes; }
    u32 records() const { return static_cast<u32>(memory_.pages() * page_bytes / record_bytes()); }

    /// Throws ADIT_INVALID_ARGUMENT until the dataset is whole.
    const PagedMemory& memory() const;

    u32 variant = 0;  ///< the one that searches it

private:
    Runtime& runtime_;
    bool is_kawpow_;
    PagedMemory memory_;
    std::optional<DatasetBuilder> builder_;
};

}  // namespace adit::gpu
