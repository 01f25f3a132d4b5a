// KawPow over a dataset in memory. A wrapper in kernel.cpp inlines all of it for one instruction set.
#pragma once

#include "algorithms/algorithm.hpp"
#include "algorithms/progpow/progpow.hpp"
#include "algorithms/target.hpp"
#include "kernel.hpp"

namespace adit::cpu {

inline constexpr std::uint32_t pages_per_row = algorithms::ProgPowChain::items_per_read / 2;
static_assert(chunk_pages % pages_per_row == 0, "a row lies in one chunk");

/// Ethash is the VectorEthash that supplies the pages.
template <class Ethash>
void hash_kawpow_group(const DatasetView& dataset, const algorithms::Attempt& first,
                       std::span<Hashed> results) noexcept {
    // A few hashes hide the wait for a row and still fit the first-level cache. Computing rows takes many.
    constexpr std::size_t most_chains = group_size / pages_per_row;
    const std::size_t side_by_side = dataset.chunk_filled == nullptr ? 4 : most_chains;
    const auto rows = static_cast<std::uint32_t>(dataset.pages.size() / pages_per_row);
    const auto& parameters =
        static_cast<const algorithms::ProgPow*>(algorithms::find_hash_function("kawpow"))->parameters();
    const algorithms::ProgPowProgram program = algorithms::progpow_program(parameters, first.height);

    std::array<algorithms::ProgPowChain, most_chains> chains;
    std::array<std::uint32_t, group_size> numbers;
    std::array<const Page*, group_size> pages;
    typename Ethash::Group spare;
    for (std::size_t done = 0; done < results.size(); done += side_by_side) {
        const std::size_t count = std::min(side_by_side, results.size() - done);
        for (std::size_t i = 0; i < count; ++i) {
            chains[i].start(parameters, program, dataset.kawpow_table, first.header, first.nonce + done + i);
        }
        for (std::uint32_t round = 0; round < algorithms::rounds_per_hash; ++round) {
            for (std::size_t i = 0; i < count; ++i) {
                numbers[pages_per_row * i] = pages_per_row * chains[i].next_read(round, rows);
                numbers[pages_per_row * i + 1] = numbers[pages_per_row * i] + 1;
            }
            Ethash::fetch(dataset, std::span(numbers).first(pages_per_row * count), pages, spare);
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
