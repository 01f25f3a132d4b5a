#include "algorithms/dataset.hpp"

#include "algorithms/keccak.hpp"
#include "algorithms/keccak_rounds.hpp"
#include "algorithms/words.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace adit::algorithms {
namespace {

constexpr int passes = 4;  // The first pass fills the cache, and the others mix two items into each.
constexpr std::size_t item_lanes = sizeof(Hash512) / sizeof(std::uint64_t);
constexpr std::uint32_t partners_per_run = 32;

/// An item is replaced by the hash of the previous item and its partner, which its first word selects.
[[gnu::always_inline]] inline const Hash512& partner_of(std::span<const Hash512> items,
                                                        std::size_t index) noexcept {
    return items[read<std::uint32_t>(&items[index], 0) % static_cast<std::uint32_t>(items.size())];
}

/// An item names its partner before it is rewritten, so the read can be started early. A prefetch still
/// waits for its page-table walk; in a run of them the walks overlap.
[[gnu::always_inline]] inline void prefetch_partners(std::span<const Hash512> items,
                                                     std::size_t first) noexcept {
    for (std::size_t index = first; index < std::min(first + partners_per_run, items.size()); ++index) {
        __builtin_prefetch(&partner_of(items, index));
    }
}

/// The light cache is one long chain of Keccak hashes, and mining cannot start without it. To save time, the
/// Keccak state is kept from one hash to the next.
ADIT_CLONED_FOR_AVX2 void run_passes(std::span<Hash512> items, const std::stop_token& stop) noexcept {
    static constexpr Hash512 no_partner{};
    KeccakState<std::uint64_t> state{};
    std::memcpy(state.data(), items.data(), sizeof(Hash512));
    for (int pass = 0; pass < passes; ++pass) {
        for (std::size_t i = pass == 0 ? 1 : 0; i < items.size() && !stop.stop_requested(); ++i) {
            if (pass > 0 && i % partners_per_run == 0) {
                prefetch_partners(items, i + partners_per_run);
            }
            const Hash512& partner = pass == 0 ? no_partner : partner_of(items, i);
#pragma GCC unroll 25
            for (std::size_t k = 0; k < state.size(); ++k) {
                state[k] = k < item_lanes ? state[k] ^ read<std::uint64_t>(&partner, k) : 0;
            }
            keccak_pad(state, item_lanes, keccak512_rate_lanes);
            keccak_permute(state);
            std::memcpy(&items[i], state.data(), sizeof(Hash512));
        }
    }
}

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

bool build_light_cache(std::span<Hash512> items, const Hash256& seed, const std::stop_token& stop) noexcept {
    items[0] = keccak512(seed);
    run_passes(items, stop);
    return !stop.stop_requested();
}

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
