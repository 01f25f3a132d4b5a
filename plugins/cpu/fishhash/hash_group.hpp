// FishHash over a dataset in memory. A wrapper in kernel.cpp inlines all of this for one instruction set.
#pragma once

#include "../kernel.hpp"
#include "algorithms/fishhash/fishhash.hpp"
#include "algorithms/target.hpp"

namespace adit::cpu {

/// Vectors is a VectorDataset.
template <class Vectors>
void hash_group(const algorithms::FishHash& /*function*/, const DatasetView& dataset,
                const algorithms::Attempt& first, std::span<HashOutput> results) noexcept {
    using Chain = algorithms::FishHashChain;
    std::array<Chain, group_size> chains;
    algorithms::Attempt attempt = first;
    for (std::size_t i = 0; i < results.size(); ++i, ++attempt.nonce) {
        chains[i].start(attempt);
    }
    const auto pages = static_cast<std::uint32_t>(dataset.pages.size());
    std::array<std::uint32_t, group_size> numbers;
    std::array<std::array<const Page*, group_size>, Chain::reads_per_round> inputs;
    std::array<typename Vectors::Group, Chain::reads_per_round> spares;
    for (std::uint32_t round = 0; round < Chain::rounds; ++round) {
        for (std::size_t which = 0; which < Chain::reads_per_round; ++which) {
            for (std::size_t i = 0; i < results.size(); ++i) {
                numbers[i] = chains[i].next_read(which, pages);
            }
            Vectors::fetch(dataset, std::span(numbers).first(results.size()), inputs[which], spares[which]);
        }
        for (std::size_t i = 0; i < results.size(); ++i) {
            chains[i].take_round(inputs[0][i], inputs[1][i], inputs[2][i]);
        }
    }
    for (std::size_t i = 0; i < results.size(); ++i) {
        const algorithms::HashResult result = chains[i].finish();
        results[i] = {algorithms::boundary_of(result.final_hash), result.mix_hash};
    }
}

}  // namespace adit::cpu
