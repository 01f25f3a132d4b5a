#include "pow/dataset.hpp"

#include "pow/keccak.hpp"
#include "pow/words.hpp"

#include <bit>

namespace adit::pow {
namespace {

ItemWords hash_of(const ItemWords& words) noexcept {
    return std::bit_cast<ItemWords>(keccak512(std::bit_cast<Hash512>(words)));
}

/// Consecutive items, side by side: each spends most of its time waiting for its next parent.
template <std::uint32_t Count>
std::array<ItemWords, Count> items_from(const LightDataset& dataset, std::uint32_t first) noexcept {
    const auto cache_item = [&](std::uint32_t index) -> const Hash512& {
        return dataset.light_cache[index % static_cast<std::uint32_t>(dataset.light_cache.size())];
    };
    std::array<ItemWords, Count> items{};
    for (std::uint32_t i = 0; i < Count; ++i) {
        items[i] = std::bit_cast<ItemWords>(cache_item(first + i));
        items[i][0] ^= first + i;
        items[i] = hash_of(items[i]);
    }
    for (std::uint32_t j = 0; j < dataset.parents; ++j) {
        for (std::uint32_t i = 0; i < Count; ++i) {
            ItemWords& words = items[i];
            const Hash512& parent = cache_item(fnv((first + i) ^ j, words[j % words.size()]));
#pragma GCC unroll 16
            for (std::size_t k = 0; k < words.size(); ++k) {
                words[k] = fnv(words[k], read<std::uint32_t>(parent, k));
            }
        }
    }
    for (ItemWords& words : items) {
        words = hash_of(words);
    }
    return items;
}

}  // namespace

Hash512 dataset_item(const LightDataset& dataset, std::uint32_t index) noexcept {
    return std::bit_cast<Hash512>(items_from<1>(dataset, index));
}

std::array<Hash512, 2> dataset_page(const LightDataset& dataset, std::uint32_t index) noexcept {
    return std::bit_cast<std::array<Hash512, 2>>(items_from<2>(dataset, 2 * index));
}

}  // namespace adit::pow
