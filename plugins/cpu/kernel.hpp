// The hashing code, as compiled for each instruction set.
#pragma once

#include "algorithms/hash_function.hpp"
#include "algorithms/words.hpp"

#include <array>
#include <atomic>
#include <cstdint>
#include <span>

namespace adit::cpu {

/// A thread interleaves this many hashes, so that each waits for memory while the others are computed.
inline constexpr std::uint32_t group_size = 32;

/// A dataset is filled a chunk at a time. One takes about as long as a group hashed from the light cache.
inline constexpr std::uint32_t chunk_pages = 2048;

struct alignas(64) Item {
    algorithms::ItemWords words;
};

using Page = std::array<Item, 2>;

[[gnu::always_inline]] inline void prefetch(const Item& item) noexcept {
    constexpr int into_second_level = 2;  // That cache tracks more pending reads than the first level.
    __builtin_prefetch(&item, 0, into_second_level);
}

[[gnu::always_inline]] inline void prefetch(const Page& page) noexcept {
    prefetch(page[0]);
    prefetch(page[1]);
}

/// What a kernel needs of a dataset, which may still be filling.
struct DatasetView {
    const algorithms::HashFunction* function = nullptr;
    std::span<const Item> light_cache;
    std::span<Page> pages;
    std::uint32_t parents = 0;
    const Page* table = nullptr;                      ///< A copy of the function's table, if it has one.
    const std::atomic<bool>* chunk_filled = nullptr;  ///< A flag for each chunk, or null if all are filled.
    /// These two are for the table of one block.
    std::uint32_t elements = 0;
    std::uint32_t height = 0;

    bool is_whole() const noexcept { return chunk_filled == nullptr; }
    bool holds(std::uint32_t page) const noexcept {
        return is_whole() || chunk_filled[page / chunk_pages].load(std::memory_order_acquire);
    }
};

struct HashOutput {
    std::uint64_t leading_bits;  ///< The top of the final hash, to compare with a boundary.
    Hash256 mix_hash;
};

/// Hashes up to group_size consecutive nonces, computing the pages that the dataset does not hold yet.
using HashGroup = void (*)(const DatasetView& dataset, const algorithms::Attempt& first,
                           std::span<HashOutput> results) noexcept;

/// The code for one family and one instruction set.
struct FamilyKernel {
    /// Computes consecutive pages.
    void (*compute_pages)(const DatasetView& dataset, std::uint32_t first,
                          std::span<Page> pages) noexcept = nullptr;
    HashGroup hash_group = nullptr;
};

/// The code for one instruction set.
struct Kernel {
    const char* option;  ///< The value of the option simd that selects it.
    const char* label;   ///< The name that users see.
    bool (*is_supported)() noexcept;
    /// Returns the code for the function's family, which is null if this plugin lacks that family.
    FamilyKernel (*for_family)(const algorithms::HashFunction& function) noexcept;
    /// Takes one multiply-and-xor step on each word in each round, for the probe to time.
    void (*multiply_and_xor)(std::span<Page, 2> state, std::uint64_t rounds) noexcept;
};

/// Lists the kernels, fastest first. The last one runs on any processor.
std::span<const Kernel> kernels() noexcept;

}  // namespace adit::cpu
