// Epochs: which dataset a block's height or a seed stands for, and how large it is.
#pragma once

#include "base/hash.hpp"

#include <compare>
#include <optional>

namespace adit::algorithms {

/// The last epoch that a pool may ask for. Ethash's dataset is 17 GiB by then.
inline constexpr std::uint32_t max_epoch = 2047;

/// How a light cache and its dataset grow. Each has the largest prime number of items or pages that fits.
struct Growth {
    std::uint32_t first_cache_items = 262'144;
    std::uint32_t cache_items_per_epoch = 2048;
    std::uint32_t first_pages = 8'388'608;
    std::uint32_t pages_per_epoch = 65'536;

    auto operator<=>(const Growth&) const = default;
};

/// How a block's height gives the dataset. The defaults are Ethash's.
struct EpochRules {
    std::uint64_t blocks_per_seed = 30'000;
    std::uint64_t fork_block = UINT64_MAX;  ///< From this block on, an epoch spans two seeds (ECIP-1099).
    std::uint32_t parents = 256;            ///< The light cache items that go into each dataset item.
    Growth growth{};
    std::uint64_t fourfold_block = UINT64_MAX;  ///< From this block on, epoch e has the sizes of epoch 4e.
    std::uint64_t fixed_block = UINT64_MAX;     ///< From this block on, the epoch is fixed_epoch for ever.
    std::uint32_t fixed_epoch = 0;

    bool ends_fixed() const noexcept { return fixed_block != UINT64_MAX; }
};

/// A dataset's identity: all that decides its bytes, and nothing about how it is hashed. Two algorithms may
/// share one. Neither the number nor the seed identifies a dataset alone.
struct Epoch {
    std::uint32_t number = 0;
    std::uint32_t seed_count = 0;  ///< How many times Keccak is applied to zeros to get the seed.
    std::uint32_t parents = 256;
    Growth growth;

    auto operator<=>(const Epoch&) const = default;
};

/// Returns the block's epoch, or nothing if that is past max_epoch.
std::optional<Epoch> epoch_of_block(const EpochRules& rules, std::uint64_t height) noexcept;

/// Returns the epoch up to max_epoch that has this seed, if any. It is cheap enough to call for every job.
std::optional<Epoch> epoch_of_seed(const EpochRules& rules, const Hash256& seed) noexcept;

/// Returns the epoch that follows this one, or nothing if this one is fixed or is max_epoch.
std::optional<Epoch> next_epoch(const EpochRules& rules, const Epoch& epoch) noexcept;

Hash256 seed_of(const Epoch& epoch) noexcept;

/// The light cache's size, in items of 64 bytes.
std::uint32_t light_cache_items(const Epoch& epoch) noexcept;

/// The dataset's size, in pages of 128 bytes.
std::uint32_t dataset_pages(const Epoch& epoch) noexcept;

std::uint64_t dataset_bytes(const Epoch& epoch) noexcept;

/// Whether dataset_bytes() is more than this. It seldom needs the search for a prime.
bool dataset_exceeds(const Epoch& epoch, std::uint64_t bytes) noexcept;

}  // namespace adit::algorithms
