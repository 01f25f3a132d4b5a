// Computes hashes from a light cache, for any family whose hash is a chain of reads from the dataset.
//
// A Chain holds the state of one hash. The family's start(chain, attempt) begins it. In each round,
// next_read() says which items it needs, and take_round() is given them. finish() returns the result.
// A hash has at most rounds_per_hash rounds.
#pragma once

#include "algorithms/hash_function.hpp"
#include "algorithms/words.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace adit::algorithms {

/// Advances up to attempts_at_once hashes together, so that the items of each round are computed in one go.
template <class Chain, class Start>
std::vector<HashResult> run_chains(const LightDataset& dataset, std::span<const Attempt> attempts,
                                   Start start, std::uint32_t rounds = rounds_per_hash) {
    constexpr std::uint32_t width = Chain::items_per_read;
    const std::uint32_t reads = 2 * dataset.pages / width;
    std::array<Chain, attempts_at_once> chains;
    std::array<std::uint32_t, attempts_at_once * width> indices;
    std::array<Hash512, attempts_at_once * width> items;

    std::vector<HashResult> results(attempts.size());
    for (std::size_t first = 0; first < attempts.size(); first += attempts_at_once) {
        const std::size_t count = std::min(attempts_at_once, attempts.size() - first);
        for (std::size_t i = 0; i < count; ++i) {
            start(chains[i], attempts[first + i]);
        }
        for (std::uint32_t round = 0; round < rounds; ++round) {
            for (std::size_t i = 0; i < count; ++i) {
                std::iota(indices.begin() + i * width, indices.begin() + (i + 1) * width,
                          chains[i].next_read(round, reads) * width);
            }
            dataset_items(dataset, std::span(indices).first(count * width), items);
            for (std::size_t i = 0; i < count; ++i) {
                chains[i].take_round(round, &items[i * width]);
            }
        }
        for (std::size_t i = 0; i < count; ++i) {
            results[first + i] = chains[i].finish();
        }
    }
    return results;
}

/// Computes all hinted items in one go, and then runs the hash, recomputing any read that the hint got wrong.
template <class Chain, class Start>
HashResult follow_hint(const LightDataset& dataset, const Attempt& attempt, Reads& hint, Start start,
                       std::uint32_t rounds = rounds_per_hash) noexcept {
    constexpr std::uint32_t width = Chain::items_per_read;
    const std::uint32_t reads = 2 * dataset.pages / width;
    std::array<std::uint32_t, rounds_per_hash * width> indices;
    std::array<Hash512, rounds_per_hash * width> items;
    const auto compute = [&](std::uint32_t first_round, std::uint32_t count) {
        for (std::uint32_t i = first_round * width; i < (first_round + count) * width; ++i) {
            indices[i] = hint[i / width] % reads * width + i % width;
        }
        dataset_items(dataset, std::span(indices).subspan(first_round * width, count * width),
                      std::span(items).subspan(first_round * width));
    };
    compute(0, rounds);

    Chain chain;
    start(chain, attempt);
    for (std::uint32_t round = 0; round < rounds; ++round) {
        const std::uint32_t read = chain.next_read(round, reads);
        if (std::exchange(hint[round], read) != read) {
            compute(round, 1);
        }
        chain.take_round(round, &items[round * width]);
    }
    return chain.finish();
}

}  // namespace adit::algorithms
