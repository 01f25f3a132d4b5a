// Ethash on the compiler's vector types. A wrapper in kernel.cpp inlines all of it for one instruction set.
#pragma once

#include "algorithms/keccak_rounds.hpp"
#include "kernel.hpp"

#include <algorithm>
#include <cstring>

namespace adit::cpu {

/// Lanes and Words are one register's worth of 64-bit and of 32-bit integers.
template <class Lanes, class Words>
class VectorEthash {
public:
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
            compute(dataset, std::span(numbers).first(count), computed);
            std::copy_n(computed.begin(), count, &pages[done]);
        }
    }

    static void hash_group(const DatasetView& dataset, const algorithms::Attempt& first,
                           std::span<Hashed> results) noexcept {
        // Each message is the opening hash, and then the mix hash.
        Group messages{};
        for (std::size_t i = 0; i < results.size(); ++i) {
            std::memcpy(&messages[i], first.header.data(), first.header.size());
            set_lane(messages[i], 4, first.nonce + i);
        }
        hash_each(messages, results.size(), 5, algorithms::keccak512_rate_lanes);

        Group mixes;
        for (std::size_t i = 0; i < results.size(); ++i) {
            mixes[i] = {messages[i][0], messages[i][0]};
        }
        if (dataset.chunk_filled == nullptr) {
            mix_from_memory(dataset, std::span(mixes).first(results.size()));
        } else {
            mix_while_filling(dataset, std::span(mixes).first(results.size()));
        }

        for (std::size_t i = 0; i < results.size(); ++i) {
            fold(mixes[i], messages[i][1]);
            std::memcpy(results[i].mix_hash.data(), &messages[i][1], sizeof(Hash256));
        }
        hash_each(messages, results.size(), 12, algorithms::keccak256_rate_lanes);
        for (std::size_t i = 0; i < results.size(); ++i) {
            results[i].leading_bits = __builtin_bswap64(algorithms::read<std::uint64_t>(&messages[i], 0));
        }
    }

    static void spin(std::span<Page, 2> state, std::uint64_t rounds) noexcept {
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

    /// Points to each of the pages: in the dataset, where it is on its way into the cache, or else in spare.
    /// Pages that are neighbours in one chunk stay neighbours.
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
            compute(dataset, std::span(missing).first(missing_count), spare);
        }
    }

private:
    static constexpr std::size_t width = sizeof(Lanes) / sizeof(std::uint64_t);
    static constexpr std::size_t item_words = std::tuple_size_v<algorithms::ItemWords>;
    static constexpr std::size_t item_lanes = sizeof(Item) / sizeof(std::uint64_t);
    static_assert(group_size % width == 0);

    static void set_lane(auto& message, std::size_t index, std::uint64_t value) noexcept {
        std::memcpy(reinterpret_cast<char*>(&message) + index * sizeof value, &value, sizeof value);
    }

    static std::uint32_t word(const Page& page, std::size_t index) noexcept {
        return page[index / item_words % 2].words[index % item_words];
    }

    /// Overwrites the first 64 bytes of each message with its Keccak. count is rounded up to whole vectors.
    static void hash_each(auto& messages, std::size_t count, std::size_t message_lanes,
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

    /// The entry that a chain reads in a step. Items and hashes are both such chains.
    static std::uint32_t pick(std::uint32_t salt, std::uint32_t step, const Page& state,
                              std::size_t entries) noexcept {
        return algorithms::fnv(salt ^ step, word(state, step)) % static_cast<std::uint32_t>(entries);
    }

    static std::uint32_t pick(std::uint32_t salt, std::uint32_t step, const Item& state,
                              std::size_t entries) noexcept {
        return algorithms::fnv(salt ^ step, state.words[step % item_words]) %
               static_cast<std::uint32_t>(entries);
    }

    /// Advances the chains in turn. Each asks for its next entry, which arrives while the others advance.
    /// A prefetch waits for its page-table walk, so they are issued in short runs whose walks overlap.
    template <class Entry>
    static void walk(std::span<const Entry> table, std::span<Entry> states, const std::uint32_t* salts,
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
                    next[chain] = &table[pick(salts[chain], step, states[chain], table.size())];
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

    static void compute(const DatasetView& dataset, std::span<const std::uint32_t> page_numbers,
                        Group& pages) noexcept {
        const std::size_t count = 2 * page_numbers.size();
        std::array<Item, 2 * group_size> items{};
        std::array<std::uint32_t, 2 * group_size> indices;
        for (std::size_t i = 0; i < count; ++i) {
            indices[i] = 2 * page_numbers[i / 2] + i % 2;
            items[i] = dataset.light_cache[indices[i] % dataset.light_cache.size()];
            items[i].words[0] ^= indices[i];
        }
        hash_each(items, count, item_lanes, algorithms::keccak512_rate_lanes);
        walk<Item>(dataset.light_cache, std::span(items).first(count), indices.data(), dataset.parents);
        hash_each(items, count, item_lanes, algorithms::keccak512_rate_lanes);
        std::memcpy(&pages, &items, count * sizeof(Item));
    }

    static std::array<std::uint32_t, group_size> salts_of(std::span<const Page> mixes) noexcept {
        std::array<std::uint32_t, group_size> salts{};
        std::ranges::transform(mixes, salts.begin(), [](const Page& mix) { return word(mix, 0); });
        return salts;
    }

    static void mix_from_memory(const DatasetView& dataset, std::span<Page> mixes) noexcept {
        walk<Page>(dataset.pages, mixes, salts_of(mixes).data(), algorithms::rounds_per_hash);
    }

    static void mix_while_filling(const DatasetView& dataset, std::span<Page> mixes) noexcept {
        const auto salts = salts_of(mixes);
        std::array<const Page*, group_size> inputs;
        std::array<std::uint32_t, group_size> numbers;
        Group spare;
        for (std::uint32_t round = 0; round < algorithms::rounds_per_hash; ++round) {
            for (std::size_t i = 0; i < mixes.size(); ++i) {
                numbers[i] = pick(salts[i], round, mixes[i], dataset.pages.size());
            }
            fetch(dataset, std::span(numbers).first(mixes.size()), inputs, spare);
            for (std::size_t i = 0; i < mixes.size(); ++i) {
                absorb(mixes[i], *inputs[i]);
            }
        }
    }

    static void fold(const Page& mix, Item& folded) noexcept {
#pragma GCC unroll 8
        for (std::size_t k = 0; k < 8; ++k) {
            const std::uint32_t* const four = &mix[k / 4].words[4 * k % item_words];
            folded.words[k] =
                algorithms::fnv(algorithms::fnv(algorithms::fnv(four[0], four[1]), four[2]), four[3]);
        }
    }
};

}  // namespace adit::cpu
