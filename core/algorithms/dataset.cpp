#include "algorithms/dataset.hpp"

#include "algorithms/keccak.hpp"
#include "algorithms/words.hpp"

#include <algorithm>
#include <bit>

namespace adit::algorithms {
namespace {

constexpr std::size_t items_at_once = 64;

/// Prefetches are issued in runs of this many, so that their page-table walks overlap.
constexpr std::size_t prefetch_run = 16;

/// A dataset item that has taken in only some of its parents.
struct alignas(sizeof(Hash512)) PartialItem {
    ItemWords words;
    std::uint32_t index;
    const Hash512* next_parent;
    Hash512* result;
};

Hash512 hash_of(const ItemWords& words) noexcept {
    return keccak512(std::bit_cast<Hash512>(words));
}

const Hash512& cache_item(const LightDataset& dataset, std::uint32_t index) noexcept {
    return dataset.light_cache[index % static_cast<std::uint32_t>(dataset.light_cache.size())];
}

// This works in halves because GCC copies a whole item by narrow stores, which stall the next wide loads.
[[gnu::always_inline]] inline void take_parent(PartialItem& partial) noexcept {
    using Half [[gnu::vector_size(32), gnu::aligned(1), gnu::may_alias]] = std::uint32_t;
    Half* const words = reinterpret_cast<Half*>(partial.words.data());
    const Half* const parent = reinterpret_cast<const Half*>(partial.next_parent);
    words[0] = words[0] * fnv_prime ^ parent[0];
    words[1] = words[1] * fnv_prime ^ parent[1];
}

/// Each item prefetches its next parent, which arrives while the other items take in theirs.
ADIT_CLONED_FOR_AVX2 void mix_parents(const LightDataset& dataset, std::span<PartialItem> partials) noexcept {
    for (std::uint32_t j = 0; j < dataset.parents; ++j) {
        for (std::size_t first = 0; first < partials.size(); first += prefetch_run) {
            const auto run = partials.subspan(first, std::min(prefetch_run, partials.size() - first));
            for (PartialItem& partial : run) {
                if (j > 0) {
                    take_parent(partial);
                }
                partial.next_parent =
                    &cache_item(dataset, fnv(partial.index ^ j, partial.words[j % partial.words.size()]));
            }
            for (const PartialItem& partial : run) {
                __builtin_prefetch(partial.next_parent);
            }
        }
    }
    for (PartialItem& partial : partials) {
        take_parent(partial);
    }
}

}  // namespace

void dataset_items(const LightDataset& dataset, std::span<const std::uint32_t> indices,
                   std::span<Hash512> items) noexcept {
    std::array<PartialItem, items_at_once> partials;
    for (std::size_t i = 0; i < indices.size();) {
        std::size_t count = 0;
        for (; i < indices.size() && count < partials.size(); ++i) {
            const std::uint32_t index = indices[i];
            if (index < dataset.first_items.size()) {
                items[i] = dataset.first_items[index];
                continue;
            }
            auto words = std::bit_cast<ItemWords>(cache_item(dataset, index));
            words[0] ^= index;
            partials[count++] = {
                .words = std::bit_cast<ItemWords>(hash_of(words)), .index = index, .result = &items[i]};
        }
        if (count > 0) {
            mix_parents(dataset, std::span(partials).first(count));
        }
        for (const PartialItem& partial : std::span(partials).first(count)) {
            *partial.result = hash_of(partial.words);
        }
    }
}

Hash512 dataset_item(const LightDataset& dataset, std::uint32_t index) noexcept {
    Hash512 item;
    dataset_items(dataset, {&index, 1}, {&item, 1});
    return item;
}

}  // namespace adit::algorithms
