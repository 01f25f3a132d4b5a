#include "algorithms/dataset.hpp"

#include "algorithms/keccak.hpp"
#include "algorithms/words.hpp"

#include <algorithm>
#include <bit>

namespace adit::algorithms {
namespace {

constexpr std::size_t items_at_once = 64;

/// A prefetch waits for its page-table walk. In a run of them, the walks overlap.
constexpr std::size_t prefetch_run = 16;

/// An item that is being computed.
struct alignas(sizeof(Hash512)) Mixture {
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

// GCC copies a whole item by narrow stores, and the wide loads that follow them then stall.
[[gnu::always_inline]] inline void take_parent(Mixture& mixture) noexcept {
    using Half [[gnu::vector_size(32), gnu::aligned(1), gnu::may_alias]] = std::uint32_t;
    Half* const words = reinterpret_cast<Half*>(mixture.words.data());
    const Half* const parent = reinterpret_cast<const Half*>(mixture.next_parent);
    words[0] = words[0] * fnv_prime ^ parent[0];
    words[1] = words[1] * fnv_prime ^ parent[1];
}

/// Each mixture asks for its next parent, which arrives while the others take theirs.
ADIT_CLONED_FOR_AVX2 void mix_parents(const LightDataset& dataset, std::span<Mixture> mixtures) noexcept {
    for (std::uint32_t j = 0; j < dataset.parents; ++j) {
        for (std::size_t first = 0; first < mixtures.size(); first += prefetch_run) {
            const auto run = mixtures.subspan(first, std::min(prefetch_run, mixtures.size() - first));
            for (Mixture& mixture : run) {
                if (j > 0) {
                    take_parent(mixture);
                }
                mixture.next_parent =
                    &cache_item(dataset, fnv(mixture.index ^ j, mixture.words[j % mixture.words.size()]));
            }
            for (const Mixture& mixture : run) {
                __builtin_prefetch(mixture.next_parent);
            }
        }
    }
    for (Mixture& mixture : mixtures) {
        take_parent(mixture);
    }
}

}  // namespace

void dataset_items(const LightDataset& dataset, std::span<const std::uint32_t> indices,
                   std::span<Hash512> items) noexcept {
    std::array<Mixture, items_at_once> mixtures;
    for (std::size_t i = 0; i < indices.size();) {
        std::size_t count = 0;
        for (; i < indices.size() && count < mixtures.size(); ++i) {
            const std::uint32_t index = indices[i];
            if (index < dataset.first_items.size()) {
                items[i] = dataset.first_items[index];
                continue;
            }
            auto words = std::bit_cast<ItemWords>(cache_item(dataset, index));
            words[0] ^= index;
            mixtures[count++] = {
                .words = std::bit_cast<ItemWords>(hash_of(words)), .index = index, .result = &items[i]};
        }
        if (count > 0) {
            mix_parents(dataset, std::span(mixtures).first(count));
        }
        for (const Mixture& mixture : std::span(mixtures).first(count)) {
            *mixture.result = hash_of(mixture.words);
        }
    }
}

Hash512 dataset_item(const LightDataset& dataset, std::uint32_t index) noexcept {
    Hash512 item;
    dataset_items(dataset, {&index, 1}, {&item, 1});
    return item;
}

}  // namespace adit::algorithms
