// Ethash's light cache, and the dataset (the DAG) that is computed from it. ProgPoW uses both too.
#pragma once

#include "base/hash.hpp"

#include <span>
#include <stop_token>

namespace adit::algorithms {

/// Fills the items, of which there must be at least one. Returns false if it was stopped before the end.
bool build_light_cache(std::span<Hash512> items, const Hash256& seed,
                       const std::stop_token& stop = {}) noexcept;

/// A dataset whose items are computed from its light cache when they are needed.
struct LightDataset {
    std::span<const Hash512> light_cache;
    std::uint32_t pages = 0;                 ///< The dataset's size. A page is two items.
    std::uint32_t parents = 0;               ///< The light cache items that go into each dataset item.
    std::span<const Hash512> first_items{};  ///< Items that are already known, and so are not computed again.
    /// A table of one block has no light cache. It has so many elements, four to a page, and a height.
    std::uint32_t elements = 0;
    std::uint32_t height = 0;
};

Hash512 dataset_item(const LightDataset& dataset, std::uint32_t index) noexcept;

/// Computes the item at each index. They wait for memory together, which is much faster than one by one.
void dataset_items(const LightDataset& dataset, std::span<const std::uint32_t> indices,
                   std::span<Hash512> items) noexcept;

}  // namespace adit::algorithms
