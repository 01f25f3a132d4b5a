#pragma once

#include "pow/algorithm.hpp"
#include "pow/hash.hpp"

#include <compare>
#include <optional>

namespace adit::pow {

/// Later epochs are refused, since pools name them: this one's dataset is already 17 GiB.
inline constexpr std::uint32_t max_epoch = 2047;

/// All that defines a light cache and its dataset. Neither the number nor the seed does so alone.
struct Epoch {
    std::uint32_t number = 0;  ///< sets the sizes
    std::uint32_t seed_count = 0;
    std::uint32_t parents = 256;

    auto operator<=>(const Epoch&) const = default;
};

/// Empty past max_epoch.
std::optional<Epoch> epoch_of_block(Algorithm algorithm, std::uint64_t height) noexcept;

/// Empty if the algorithm has no epoch up to max_epoch with this seed. Cheap enough to call for every job.
std::optional<Epoch> epoch_of_seed(Algorithm algorithm, const Hash256& seed) noexcept;

/// The epoch that the chain enters when this one ends. Empty past max_epoch.
std::optional<Epoch> next_epoch(Algorithm algorithm, const Epoch& epoch) noexcept;

Hash256 seed_of(const Epoch& epoch) noexcept;

/// Items of 64 bytes.
std::uint32_t light_cache_items(const Epoch& epoch) noexcept;

/// Pages of 128 bytes.
std::uint32_t dataset_pages(const Epoch& epoch) noexcept;

std::uint64_t dataset_bytes(const Epoch& epoch) noexcept;

}  // namespace adit::pow
