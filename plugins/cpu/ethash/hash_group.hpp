// Ethash over a dataset in memory. A wrapper in kernel.cpp inlines all of this for one instruction set.
#pragma once

#include "../kernel.hpp"
#include "algorithms/ethash/ethash.hpp"
#include "algorithms/keccak_rounds.hpp"

#include <cstring>

namespace adit::cpu {

/// Takes each mix through all of its rounds. Vectors is a VectorDataset.
template <class Vectors>
void run_ethash_rounds(const DatasetView& dataset, std::span<Page> mixes) noexcept {
    std::array<std::uint32_t, group_size> salts{};
    for (std::size_t i = 0; i < mixes.size(); ++i) {
        salts[i] = mixes[i][0].words[0];
    }
    if (dataset.is_whole()) {
        Vectors::template run_chains<Page>(dataset.pages, mixes, salts.data(), algorithms::rounds_per_hash);
        return;
    }
    std::array<const Page*, group_size> inputs;
    std::array<std::uint32_t, group_size> numbers;
    typename Vectors::Group spare;
    for (std::uint32_t round = 0; round < algorithms::rounds_per_hash; ++round) {
        for (std::size_t i = 0; i < mixes.size(); ++i) {
            numbers[i] = Vectors::next_index(salts[i], round, mixes[i], dataset.pages.size());
        }
        Vectors::fetch(dataset, std::span(numbers).first(mixes.size()), inputs, spare);
        for (std::size_t i = 0; i < mixes.size(); ++i) {
            Vectors::absorb(mixes[i], *inputs[i]);
        }
    }
}

template <class Vectors>
void hash_group(const algorithms::Ethash& /*function*/, const DatasetView& dataset,
                const algorithms::Attempt& first, std::span<HashOutput> results) noexcept {
    using algorithms::fnv;
    // Each message is first the header and the nonce, and later the hash of those and the mix hash.
    typename Vectors::Group messages{};
    for (std::size_t i = 0; i < results.size(); ++i) {
        std::memcpy(&messages[i], first.header.data(), first.header.size());
        Vectors::set_lane(messages[i], 4, first.nonce + i);
    }
    Vectors::keccak_each(messages, results.size(), 5, algorithms::keccak512_rate_lanes);

    typename Vectors::Group mixes;
    for (std::size_t i = 0; i < results.size(); ++i) {
        mixes[i] = {messages[i][0], messages[i][0]};
    }
    run_ethash_rounds<Vectors>(dataset, std::span(mixes).first(results.size()));

    for (std::size_t i = 0; i < results.size(); ++i) {
#pragma GCC unroll 8
        for (std::size_t k = 0; k < 8; ++k) {
            const std::uint32_t* const four = &mixes[i][k / 4].words[4 * (k % 4)];
            messages[i][1].words[k] = fnv(fnv(fnv(four[0], four[1]), four[2]), four[3]);
        }
        std::memcpy(results[i].mix_hash.data(), &messages[i][1], sizeof(Hash256));
    }
    Vectors::keccak_each(messages, results.size(), 12, algorithms::keccak256_rate_lanes);
    for (std::size_t i = 0; i < results.size(); ++i) {
        results[i].leading_bits = __builtin_bswap64(algorithms::read<std::uint64_t>(&messages[i], 0));
    }
}

}  // namespace adit::cpu
