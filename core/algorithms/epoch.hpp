// Epochs: which dataset a block's height or a seed stands for, and how large it is.
#pragma once

#include "algorithms/dataset.hpp"
#include "base/hash.hpp"

#include <compare>
#include <optional>
#include <span>
#include <string>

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

/// Gives datasets of 2 MiB, which any device builds in seconds. No chain has them.
inline constexpr Growth small_growth{
    .first_cache_items = 512, .cache_items_per_epoch = 16, .first_pages = 16'380, .pages_per_epoch = 80};

/// How a block's height gives the dataset. The defaults are Ethash's.
struct EpochRules {
    std::uint64_t blocks_per_seed = 30'000;
    std::uint64_t fork_block = UINT64_MAX;  ///< From this block on, an epoch spans two seeds (ECIP-1099).
    std::uint32_t parents = 256;            ///< The light cache items that go into each dataset item.
    Growth growth{};
    std::uint64_t fourfold_block = UINT64_MAX;  ///< From this block on, epoch e has the sizes of epoch 4e.
    std::uint64_t fixed_block = UINT64_MAX;     ///< From this block on, the epoch is fixed_epoch for ever.
    std::uint32_t fixed_epoch = 0;
    Hash256 first_seed{};
    /// Each block has a table of its own, which has no light cache and grows from first_pages as Ergo's does.
    bool lasts_one_block = false;

    bool ends_fixed() const noexcept { return fixed_block != UINT64_MAX; }
};

/// A dataset's identity: all that decides its bytes, and nothing about how it is hashed. Two algorithms may
/// share one. Neither the number nor the seed identifies a dataset alone.
struct Epoch {
    std::uint32_t number = 0;
    std::uint32_t seed_count = 0;  ///< How many times Keccak is applied to first_seed to get the seed.
    std::uint32_t parents = 256;
    Growth growth;
    Hash256 first_seed{};
    bool lasts_one_block = false;  ///< If so, its number is the block's height.

    auto operator<=>(const Epoch&) const = default;
};

/// Returns the block's epoch, or nothing if that is past max_epoch. Tables end at block 2^31 - 1.
std::optional<Epoch> epoch_of_block(const EpochRules& rules, std::uint64_t height) noexcept;

/// Returns the epoch up to max_epoch that has this seed, if any. It is cheap enough to call for every job.
std::optional<Epoch> epoch_of_seed(const EpochRules& rules, const Hash256& seed) noexcept;

/// Returns the epoch that follows this one, or nothing if this one is fixed or is max_epoch.
std::optional<Epoch> next_epoch(const EpochRules& rules, const Epoch& epoch) noexcept;

/// Returns the next epoch whose dataset may be larger, or nothing if there is none.
std::optional<Epoch> next_size(const EpochRules& rules, const Epoch& epoch) noexcept;

/// Names it for people: "epoch 5", or "block 1955000".
std::string epoch_text(const Epoch& epoch);

Hash256 seed_of(const Epoch& epoch) noexcept;

/// The light cache's size, in items of 64 bytes. It is zero for the table of one block.
std::uint32_t light_cache_items(const Epoch& epoch) noexcept;

/// The dataset's size, in pages of 128 bytes.
std::uint32_t dataset_pages(const Epoch& epoch) noexcept;

std::uint64_t dataset_bytes(const Epoch& epoch) noexcept;

/// Joins an epoch's sizes to its light cache.
LightDataset light_dataset(const Epoch& epoch, std::span<const Hash512> light_cache) noexcept;

/// Whether dataset_bytes() is more than this. It seldom needs the search for a prime.
bool dataset_exceeds(const Epoch& epoch, std::uint64_t bytes) noexcept;

}  // namespace adit::algorithms
