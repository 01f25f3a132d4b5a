#include "common/autolykos/search.hpp"

#include <algorithm>
#include <optional>

#include "algorithms/autolykos/autolykos.hpp"
#include "common/device/module_search.hpp"

namespace adit::gpu::autolykos {
namespace {

constexpr u32 element_bytes = 16 * ADIT_ELEMENT_VECTORS;
constexpr u32 item_elements = ADIT_ITEM_BYTES / element_bytes;

class TableBuilder final : public Builder {
public:
    TableBuilder(Runtime& runtime, std::shared_ptr<void> kernel)
        : runtime_(runtime), kernel_(std::move(kernel)) {}

    // The build is all arithmetic, and a search mostly waits for memory. So beside a search the build takes
    // only enough blocks to keep the arithmetic busy, and leaves room for the two to overlap.
    void start(unsigned queue, const adit_dataset_spec& spec, const BuildSlice& slice) const override {
        const TableJob job{.height = spec.height,
                           .first_element = slice.first_item * item_elements,
                           .first_place = slice.first_place * item_elements,
                           .count = slice.count * item_elements};
        const u32 most_blocks = queue == background_queue ? 2 * runtime_.traits().compute_units : UINT32_MAX;
        launch(runtime_, queue, kernel_.get(),
               std::min(most_blocks, divide_rounding_up(job.count, ADIT_BLOCK_THREADS)), ADIT_BLOCK_THREADS,
               job, slice.buffer);
    }

    // An element takes as much arithmetic as 20 hashes, of which a search leaves about half the time free.
    u64 items_worth(const adit_dataset_spec& /*spec*/, u64 traffic_bytes) const override {
        constexpr u64 hashes_for_an_element = 16;
        constexpr u64 hash_bytes = u64{1 + algorithms::Autolykos::summed_elements} * element_bytes;
        return traffic_bytes / (hash_bytes * hashes_for_an_element * item_elements);
    }

    void restore(std::span<std::uint8_t> items) const override {
        for (; !items.empty(); items = items.subspan(element_bytes)) {
            std::ranges::reverse(items.first(element_bytes));
        }
    }

private:
    Runtime& runtime_;
    std::shared_ptr<void> kernel_;
};

class AutolykosSearch final : public ModuleSearch {
public:
    AutolykosSearch(const algorithms::HashFunction& function, const SearchSetup& setup)
        : ModuleSearch(function, setup, "autolykos"), runtime_(setup.runtime) {}

    u32 prepare(const adit_dataset_spec& spec, bool may_be_partial) override {
        const u32 least_chunk_pages = ModuleSearch::prepare(spec, may_be_partial);
        if (!builder_) {
            builder_.emplace(runtime_, find("build_table"));
        }
        return least_chunk_pages;
    }

    void complete_job(const adit_batch& batch, SearchJob& job, JobExtra& extra) const override {
        ModuleSearch::complete_job(batch, job, extra);
        const u64 reciprocal = UINT64_MAX / job.pages.value;
        std::memcpy(extra.words, &reciprocal, sizeof reciprocal);
    }

    const Builder* own_builder() const override { return builder_ ? &*builder_ : nullptr; }

private:
    Runtime& runtime_;
    std::optional<TableBuilder> builder_;
};

}  // namespace

SearchFactory search_factory(const algorithms::HashFunction& function) {
    if (dynamic_cast<const algorithms::Autolykos*>(&function) == nullptr) {
        return {};
    }
    return
        [&function](const SearchSetup& setup) { return std::make_unique<AutolykosSearch>(function, setup); };
}

}  // namespace adit::gpu::autolykos
