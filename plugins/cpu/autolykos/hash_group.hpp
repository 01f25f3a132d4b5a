// Autolykos2's table, and its hash over a table in memory. A wrapper in kernel.cpp inlines all of this for
// one instruction set.
#pragma once

#include "../kernel.hpp"
#include "algorithms/autolykos/autolykos.hpp"
#include "algorithms/target.hpp"

#include <algorithm>
#include <cstring>

namespace adit::cpu {

/// Computes `count` elements, a vector's worth at a time. index_of(i) names each, and place_of(i) gets it.
template <class Lanes>
void compute_elements(std::uint32_t height, std::size_t count, auto index_of, auto place_of) noexcept {
    constexpr std::size_t width = sizeof(Lanes) / sizeof(std::uint64_t);
    for (std::size_t done = 0; done < count; done += width) {
        const std::size_t used = std::min(width, count - done);
        Lanes prefixes{};
        for (std::size_t lane = 0; lane < used; ++lane) {
            prefixes[lane] = algorithms::Autolykos::element_prefix(index_of(done + lane), height);
        }
        std::array<Lanes, 4> words;
        algorithms::Autolykos::compute_elements(prefixes, words);
        for (std::size_t lane = 0; lane < used; ++lane) {
            const std::array<std::uint64_t, 4> element{words[0][lane], words[1][lane], words[2][lane],
                                                       words[3][lane]};
            std::memcpy(place_of(done + lane), element.data(), sizeof element);
        }
    }
}

inline void* element_in(std::span<Page> pages, std::size_t index) noexcept {
    return reinterpret_cast<char*>(pages.data()) + index * sizeof(Hash256);
}

template <class Lanes>
void compute_table_pages(const DatasetView& dataset, std::uint32_t first, std::span<Page> pages) noexcept {
    using algorithms::elements_per_page;
    compute_elements<Lanes>(
        dataset.height, pages.size() * elements_per_page,
        [&](std::size_t i) { return static_cast<std::uint32_t>(std::size_t{first} * elements_per_page + i); },
        [&](std::size_t i) { return element_in(pages, i); });
}

/// Copies the elements that the table holds, and computes the others. There are at most 32.
template <class Lanes>
void fetch_elements(const DatasetView& dataset, std::span<const std::uint32_t> indices,
                    std::span<Hash256> elements) noexcept {
    static_assert(group_size <= algorithms::Autolykos::summed_elements);
    std::array<std::size_t, algorithms::Autolykos::summed_elements> missing;
    std::size_t missing_count = 0;
    for (std::size_t i = 0; i < indices.size(); ++i) {
        if (dataset.holds(indices[i] / algorithms::elements_per_page)) {
            std::memcpy(elements[i].data(), element_in(dataset.pages, indices[i]), sizeof(Hash256));
        } else {
            missing[missing_count++] = i;
        }
    }
    compute_elements<Lanes>(
        dataset.height, missing_count, [&](std::size_t i) { return indices[missing[i]]; },
        [&](std::size_t i) { return elements[missing[i]].data(); });
}

/// Vectors is a VectorDataset.
template <class Vectors>
void hash_group(const algorithms::Autolykos& function, const DatasetView& dataset,
                const algorithms::Attempt& first, std::span<HashOutput> results) noexcept {
    using algorithms::Autolykos;
    using Lanes = typename Vectors::LaneVector;
    const auto attempt = [&](std::size_t i) {
        return algorithms::Attempt{.header = first.header, .nonce = first.nonce + i};
    };
    std::array<std::uint32_t, group_size> first_indices;
    for (std::size_t i = 0; i < results.size(); ++i) {
        first_indices[i] = Autolykos::first_index(attempt(i), dataset.elements);
    }
    std::array<Hash256, group_size> first_elements;
    fetch_elements<Lanes>(dataset, std::span(first_indices).first(results.size()), first_elements);
    for (std::size_t i = 0; i < results.size(); ++i) {
        std::array<Hash256, Autolykos::summed_elements> elements;
        fetch_elements<Lanes>(
            dataset, Autolykos::summed_indices(attempt(i), first_elements[i], dataset.elements), elements);
        const Hash256 sum = Autolykos::sum_of(elements);
        results[i] = {algorithms::boundary_of(function.final_hash(attempt(i), sum)), sum};
    }
}

}  // namespace adit::cpu
