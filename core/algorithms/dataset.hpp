#pragma once

#include "base/hash.hpp"

#include <span>
#include <stop_token>

namespace adit::algorithms {

/// Fills all of items, which may be any number above zero. Returns false if it was stopped first.
bool build_light_cache(std::span<Hash512> items, const Hash256& seed,
                       const std::stop_token& stop = {}) noexcept;

/// A dataset whose items are computed from its light cache when asked for.
struct LightDataset {
    std::span<const Hash512> light_cache;
    std::uint32_t pages = 0;  ///< of two items each
    std::uint32_t parents = 0;
    std::span<const Hash512> first_items{};  ///< any number of them, which are then not computed
};

Hash512 dataset_item(const LightDataset& dataset, std::uint32_t index) noexcept;

/// The item of each index. They wait for memory together, so each takes a fraction of the time.
void dataset_items(const LightDataset& dataset, std::span<const std::uint32_t> indices,
                   std::span<Hash512> items) noexcept;

}  // namespace adit::algorithms
