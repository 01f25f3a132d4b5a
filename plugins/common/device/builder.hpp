// How a card computes the items of a dataset.
#pragma once

#include <adit/plugin.h>

#include <span>

#include "common/runtime/runtime.hpp"

namespace adit::gpu {

/// Items that lie together in one buffer.
struct BuildSlice {
    u32 first_item;
    u32 count;
    u32 first_place;  ///< Counts items from the buffer's start.
    Buffer buffer;
    Buffer light_cache;  ///< It is null if the dataset has none.
};

class Builder {
public:
    virtual ~Builder() = default;

    virtual void start(unsigned queue, const adit_dataset_spec& spec, const BuildSlice& slice) const = 0;

    /// How many items take about as long as a search that reads this much.
    virtual u64 items_worth(const adit_dataset_spec& spec, u64 traffic_bytes) const = 0;

    /// Turns items as the card stores them into the ABI's form.
    virtual void restore(std::span<std::uint8_t> /*items*/) const {}
};

/// Builds a DAG, in which each item mixes its parents from the light cache.
class DagBuilder final : public Builder {
public:
    explicit DagBuilder(Runtime& runtime)
        : runtime_(runtime), kernel_(require_kernel(runtime, "build_dataset")) {}

    void start(unsigned queue, const adit_dataset_spec& spec, const BuildSlice& slice) const override {
        const BuildJob job{.light_items = make_divisor(spec.light_cache_items),
                           .cached_items = static_cast<u32>(cached_bytes(runtime_) / ADIT_ITEM_BYTES),
                           .parents = spec.parents,
                           .chunk_first_item = slice.first_item - slice.first_place,
                           .first_item = slice.first_item,
                           .count = slice.count};
        launch(runtime_, queue, kernel_, divide_rounding_up(job.count, ADIT_BLOCK_THREADS),
               ADIT_BLOCK_THREADS, job, slice.light_cache, slice.buffer);
    }

    // Memory limits both a search and this build.
    u64 items_worth(const adit_dataset_spec& spec, u64 traffic_bytes) const override {
        return traffic_bytes / (u64{spec.parents} * ADIT_ITEM_BYTES);
    }

    /// The largest caches come in two halves that each keep their own copy of a line.
    static u64 cached_bytes(const Runtime& runtime) { return runtime.traits().cache_bytes / 2; }

private:
    Runtime& runtime_;
    Kernel kernel_;
};

}  // namespace adit::gpu
