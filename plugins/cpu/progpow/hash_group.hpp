// ProgPoW over a dataset in memory. A wrapper in kernel.cpp inlines all of this for one instruction set.
#pragma once

#include "../kernel.hpp"
#include "algorithms/progpow/progpow.hpp"
#include "algorithms/target.hpp"

namespace adit::cpu {

inline constexpr std::uint32_t pages_per_row = algorithms::ProgPowChain::items_per_read / 2;
static_assert(chunk_pages % pages_per_row == 0, "a row lies in one chunk");

/// Vectors is the VectorDataset that supplies the pages.
template <class Vectors>
void hash_group(const algorithms::ProgPow& function, const DatasetView& dataset,
                const algorithms::Attempt& first, std::span<HashOutput> results) noexcept {
    // Four hashes side by side hide the wait for a row, and still fit the first-level cache. While rows must
    // be computed, more hashes are needed to hide the waits for the light cache.
    constexpr std::size_t most_chains = group_size / pages_per_row;
    const std::size_t side_by_side = dataset.is_whole() ? 4 : most_chains;
    const auto rows = static_cast<std::uint32_t>(dataset.pages.size() / pages_per_row);
    const algorithms::ProgPowParameters& parameters = function.parameters();
    const algorithms::ProgPowProgram program = algorithms::progpow_program(parameters, first.height);

    std::array<algorithms::ProgPowChain, most_chains> chains;
    std::array<std::uint32_t, group_size> numbers;
    std::array<const Page*, group_size> pages;
    typename Vectors::Group spare;
    for (std::size_t done = 0; done < results.size(); done += side_by_side) {
        const std::size_t count = std::min(side_by_side, results.size() - done);
        for (std::size_t i = 0; i < count; ++i) {
            chains[i].start(parameters, program, dataset.table, first.header, first.nonce + done + i);
        }
        for (std::uint32_t round = 0; round < parameters.rounds; ++round) {
            for (std::size_t i = 0; i < count; ++i) {
                numbers[pages_per_row * i] = pages_per_row * chains[i].next_read(round, rows);
                numbers[pages_per_row * i + 1] = numbers[pages_per_row * i] + 1;
            }
            Vectors::fetch(dataset, std::span(numbers).first(pages_per_row * count), pages, spare);
            for (std::size_t i = 0; i < count; ++i) {
                chains[i].take_round(round, pages[pages_per_row * i]);
            }
        }
        for (std::size_t i = 0; i < count; ++i) {
            const algorithms::HashResult result = chains[i].finish();
            results[done + i] = {algorithms::boundary_of(result.final_hash), result.mix_hash};
        }
    }
}

}  // namespace adit::cpu
