// The hashing code, as compiled for each instruction set.
#pragma once

#include "algorithms/hash_function.hpp"
#include "algorithms/words.hpp"

#include <array>
#include <atomic>
#include <cstdint>
#include <span>

namespace adit::cpu {

/// Hashes that one thread interleaves, so that the memory reads of each wait behind the work of the others.
inline constexpr std::uint32_t group_size = 32;

/// A dataset is filled a chunk at a time. One takes about as long as a group hashed from the light cache.
inline constexpr std::uint32_t chunk_pages = 2048;

struct alignas(64) Item {
    algorithms::ItemWords words;
};

using Page = std::array<Item, 2>;

[[gnu::always_inline]] inline void prefetch(const Item& item) noexcept {
    constexpr int into_second_level = 2;  // It tracks more reads at once than the first.
    __builtin_prefetch(&item, 0, into_second_level);
}

[[gnu::always_inline]] inline void prefetch(const Page& page) noexcept {
    prefetch(page[0]);
    prefetch(page[1]);
}

struct DatasetView {
    std::span<const Item> light_cache;
    std::span<Page> pages;
    std::uint32_t parents = 0;
    const Page* kawpow_table = nullptr;               ///< null in a dataset for Ethash
    const std::atomic<bool>* chunk_filled = nullptr;  ///< null once all of them are

    bool holds(std::uint32_t page) const noexcept {
        return chunk_filled == nullptr || chunk_filled[page / chunk_pages].load(std::memory_order_acquire);
    }
};

struct Hashed {
    std::uint64_t leading_bits;  ///< of the final hash, to compare with a boundary
    Hash256 mix_hash;
};

struct Kernel {
    const char* option;  ///< the value of the option simd
    const char* label;
    bool (*is_supported)() noexcept;
    /// Computes consecutive pages from the light cache.
    void (*compute_pages)(const DatasetView& dataset, std::uint32_t first, std::span<Page> pages) noexcept;
    /// Hashes up to group_size consecutive nonces, computing the pages that the dataset does not hold yet.
    void (*hash_group)(const DatasetView& dataset, const algorithms::Attempt& first,
                       std::span<Hashed> results) noexcept;
    /// Takes one multiply-and-xor step on each word for each of the rounds.
    void (*spin)(std::span<Page, 2> state, std::uint64_t rounds) noexcept;
};

/// Fastest first. The last runs anywhere.
std::span<const Kernel> kernels() noexcept;

}  // namespace adit::cpu
