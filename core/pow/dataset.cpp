#include "pow/dataset.hpp"

#include "pow/keccak.hpp"
#include "pow/words.hpp"

#include <bit>

namespace adit::pow {
namespace {

constexpr int light_cache_passes = 3;

ItemWords words_of(const Hash512& item) noexcept {
    return std::bit_cast<ItemWords>(item);
}

Hash512 hash_of(const ItemWords& words) noexcept {
    return keccak512(std::bit_cast<Hash512>(words));
}

}  // namespace

bool build_light_cache(std::span<Hash512> items, const Hash256& seed, const std::stop_token& stop) noexcept {
    const auto count = static_cast<std::uint32_t>(items.size());
    items[0] = keccak512(seed);
    for (std::uint32_t i = 1; i < count && !stop.stop_requested(); ++i) {
        items[i] = keccak512(items[i - 1]);
    }

    const auto partner_of = [&](std::uint32_t i) { return &items[words_of(items[i])[0] % count]; };
    for (int pass = 0; pass < light_cache_passes; ++pass) {
        for (std::uint32_t i = 0; i < count && !stop.stop_requested(); ++i) {
            // An item names its partner before it is rewritten, so the read can hide behind earlier hashes.
            __builtin_prefetch(partner_of((i + 2) % count));
            ItemWords words = words_of(items[(i == 0 ? count : i) - 1]);
            const ItemWords partner = words_of(*partner_of(i));
            for (std::size_t k = 0; k < words.size(); ++k) {
                words[k] ^= partner[k];
            }
            items[i] = hash_of(words);
        }
    }
    return !stop.stop_requested();
}

Hash512 dataset_item(const LightDataset& dataset, std::uint32_t index) noexcept {
    const auto count = static_cast<std::uint32_t>(dataset.light_cache.size());
    ItemWords words = words_of(dataset.light_cache[index % count]);
    words[0] ^= index;
    words = words_of(hash_of(words));
    for (std::uint32_t j = 0; j < dataset.parents; ++j) {
        const ItemWords parent =
            words_of(dataset.light_cache[fnv(index ^ j, words[j % words.size()]) % count]);
        for (std::size_t k = 0; k < words.size(); ++k) {
            words[k] = fnv(words[k], parent[k]);
        }
    }
    return hash_of(words);
}

}  // namespace adit::pow
