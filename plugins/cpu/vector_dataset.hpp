// Computes and reads the dataset with the compiler's vector types, for the families that use it. A wrapper
// in kernel.cpp inlines all of this for one instruction set.
#pragma once

#include "algorithms/keccak_rounds.hpp"
#include "kernel.hpp"

#include <algorithm>
#include <cstring>

namespace adit::cpu {

/// Lanes and Words are one register's worth of 64-bit and of 32-bit integers.
template <class Lanes, class Words>
struct VectorDataset {
    using LaneVector = Lanes;
    using Group = std::array<Page, group_size>;

    static void compute_pages(const DatasetView& dataset, std::uint32_t first,
                              std::span<Page> pages) noexcept {
        std::array<std::uint32_t, group_size> numbers;
        Group computed{};
        for (std::size_t done = 0; done < pages.size(); done += group_size) {
            const std::size_t count = std::min<std::size_t>(group_size, pages.size() - done);
            for (std::size_t i = 0; i < count; ++i) {
                numbers[i] = first + done + i;
            }
            compute_listed(dataset, std::span(numbers).first(count), computed);
            std::copy_n(computed.begin(), count, &pages[done]);
        }
    }

    static void multiply_and_xor(std::span<Page, 2> state, std::uint64_t rounds) noexcept {
        std::array<Words, 2 * sizeof(Page) / sizeof(Words)> registers;
        std::memcpy(&registers, state.data(), sizeof registers);
        for (std::uint64_t round = 0; round < rounds; ++round) {
#pragma GCC unroll 16
            for (Words& words : registers) {
                words = (words * algorithms::fnv_prime) ^ static_cast<std::uint32_t>(round);
            }
        }
        std::memcpy(state.data(), &registers, sizeof registers);
    }

    /// Sets a pointer to each numbered page. Pages that the dataset holds are prefetched, and the others are
    /// computed into spare. Pages that are neighbours in one chunk are also neighbours in memory.
    static void fetch(const DatasetView& dataset, std::span<const std::uint32_t> numbers,
                      std::span<const Page*> pages, Group& spare) noexcept {
        std::array<std::uint32_t, group_size> missing;
        std::size_t missing_count = 0;
        bool held = false;
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            // A chunk can be filled at any moment, so neighbours share one answer.
            if (i == 0 || numbers[i] / chunk_pages != numbers[i - 1] / chunk_pages) {
                held = dataset.holds(numbers[i]);
            }
            if (held) {
                pages[i] = &dataset.pages[numbers[i]];
                prefetch(*pages[i]);
            } else {
                pages[i] = &spare[missing_count];
                missing[missing_count++] = numbers[i];
            }
        }
        if (missing_count > 0) {
            compute_listed(dataset, std::span(missing).first(missing_count), spare);
        }
    }

    static constexpr std::size_t width = sizeof(Lanes) / sizeof(std::uint64_t);
    static constexpr std::size_t item_words = std::tuple_size_v<algorithms::ItemWords>;
    static constexpr std::size_t item_lanes = sizeof(Item) / sizeof(std::uint64_t);
    static_assert(group_size % width == 0);

    static void set_lane(auto& message, std::size_t index, std::uint64_t value) noexcept {
        std::memcpy(reinterpret_cast<char*>(&message) + index * sizeof value, &value, sizeof value);
    }

    /// Overwrites the first 64 bytes of each message with its Keccak. count is rounded up to whole vectors.
    static void keccak_each(auto& messages, std::size_t count, std::size_t message_lanes,
                            std::size_t rate_lanes) noexcept {
        for (std::size_t first = 0; first < count; first += width) {
            algorithms::KeccakState<Lanes> state{};
            for (std::size_t index = 0; index < message_lanes; ++index) {
                Lanes gathered{};
#pragma GCC unroll 8
                for (std::size_t i = 0; i < width; ++i) {
                    gathered[i] = algorithms::read<std::uint64_t>(&messages[first + i], index);
                }
                state[index] = gathered;
            }
            algorithms::keccak_pad(state, message_lanes, rate_lanes);
            algorithms::keccak_permute(state);
            for (std::size_t index = 0; index < item_lanes; ++index) {
#pragma GCC unroll 8
                for (std::size_t i = 0; i < width; ++i) {
                    set_lane(messages[first + i], index, state[index][i]);
                }
            }
        }
    }

    /// Mixes the input into the state, with FNV on each word.
    static void absorb(Item& state, const Item& input) noexcept {
#pragma GCC unroll 4
        for (std::size_t at = 0; at < item_words; at += sizeof(Words) / sizeof(std::uint32_t)) {
            Words words;
            Words inputs;
            std::memcpy(&words, &state.words[at], sizeof words);
            std::memcpy(&inputs, &input.words[at], sizeof inputs);
            words = (words * algorithms::fnv_prime) ^ inputs;
            std::memcpy(&state.words[at], &words, sizeof words);
        }
    }

    static void absorb(Page& state, const Page& input) noexcept {
        absorb(state[0], input[0]);
        absorb(state[1], input[1]);
    }

    /// Returns the index of the table entry that a chain reads in a step.
    template <class Entry>
    static std::uint32_t next_index(std::uint32_t salt, std::uint32_t step, const Entry& state,
                                    std::size_t entries) noexcept {
        const auto word =
            algorithms::read<std::uint32_t>(&state, step % (sizeof state / sizeof(std::uint32_t)));
        return algorithms::fnv(salt ^ step, word) % static_cast<std::uint32_t>(entries);
    }

    /// Runs chains of dependent reads from a table, as a dataset item and an Ethash hash both need. Each
    /// chain prefetches its next entry, which arrives while the others advance. The prefetches are issued in
    /// short runs, so that their page-table walks overlap.
    template <class Entry>
    static void run_chains(std::span<const Entry> table, std::span<Entry> states, const std::uint32_t* salts,
                           std::uint32_t steps) noexcept {
        constexpr std::size_t run = 8 * sizeof(Item) / sizeof(Entry);
        std::array<const Entry*, 2 * group_size> next;
        for (std::uint32_t step = 0; step < steps; ++step) {
            for (std::size_t first = 0; first < states.size(); first += run) {
                const std::size_t end = std::min(first + run, states.size());
                for (std::size_t chain = first; chain < end; ++chain) {
                    if (step > 0) {
                        absorb(states[chain], *next[chain]);
                    }
                    next[chain] = &table[next_index(salts[chain], step, states[chain], table.size())];
                }
                for (std::size_t chain = first; chain < end; ++chain) {
                    prefetch(*next[chain]);
                }
            }
        }
        for (std::size_t chain = 0; chain < states.size(); ++chain) {
            absorb(states[chain], *next[chain]);
        }
    }

    static void compute_listed(const DatasetView& dataset, std::span<const std::uint32_t> page_numbers,
                               Group& pages) noexcept {
        const std::size_t count = 2 * page_numbers.size();
        std::array<Item, 2 * group_size> items{};
        std::array<std::uint32_t, 2 * group_size> indices;
        for (std::size_t i = 0; i < count; ++i) {
            indices[i] = 2 * page_numbers[i / 2] + i % 2;
            items[i] = dataset.light_cache[indices[i] % dataset.light_cache.size()];
            items[i].words[0] ^= indices[i];
        }
        keccak_each(items, count, item_lanes, algorithms::keccak512_rate_lanes);
        run_chains<Item>(dataset.light_cache, std::span(items).first(count), indices.data(), dataset.parents);
        keccak_each(items, count, item_lanes, algorithms::keccak512_rate_lanes);
        std::memcpy(&pages, &items, count * sizeof(Item));
    }
};

}  // namespace adit::cpu
