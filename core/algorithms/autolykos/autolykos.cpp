#include "algorithms/autolykos/autolykos.hpp"

#include "algorithms/words.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace adit::algorithms {
namespace {

auto message_and_nonce(const Attempt& attempt) noexcept {
    return concatenated(attempt.header, __builtin_bswap64(attempt.nonce));
}

Hash256 element(const LightDataset& table, std::uint32_t index) noexcept {
    std::array<std::uint64_t, 4> words;
    if (index / 2 < table.first_items.size()) {
        std::memcpy(words.data(), &table.first_items[index / 2][index % 2 * sizeof words], sizeof words);
        return std::bit_cast<Hash256>(words);
    }
    Autolykos::compute_elements(Autolykos::element_prefix(index, table.height), words);
    return std::bit_cast<Hash256>(words);
}

}  // namespace

std::uint32_t Autolykos::first_index(const Attempt& attempt, std::uint32_t elements) noexcept {
    const Hash256 hash = blake2b256(message_and_nonce(attempt));
    return static_cast<std::uint32_t>(__builtin_bswap64(read<std::uint64_t>(&hash, 3)) % elements);
}

Autolykos::Indices Autolykos::summed_indices(const Attempt& attempt, const Hash256& first_element,
                                             std::uint32_t elements) noexcept {
    std::array<std::uint8_t, sizeof(Hash256) - 1> significant;
    std::copy(first_element.begin() + 1, first_element.end(), significant.begin());
    const Hash256 seed = blake2b256(concatenated(significant, message_and_nonce(attempt)));
    const auto wrapped = concatenated(seed, seed);
    Indices indices;
    for (std::size_t i = 0; i < indices.size(); ++i) {
        indices[i] = __builtin_bswap32(read<std::uint32_t>(&wrapped[i], 0)) % elements;
    }
    return indices;
}

Hash256 Autolykos::sum_of(std::span<const Hash256, summed_elements> elements) noexcept {
    std::array<std::uint32_t, 8> sum;
    std::uint64_t carry = 0;
    for (std::size_t word = sum.size(); word-- > 0; carry >>= 32) {
        for (const Hash256& one : elements) {
            carry += __builtin_bswap32(read<std::uint32_t>(&one, word));
        }
        sum[word] = __builtin_bswap32(static_cast<std::uint32_t>(carry));
    }
    return std::bit_cast<Hash256>(sum);
}

TracedHash Autolykos::trace(const LightDataset& dataset, const Attempt& attempt) const {
    const std::uint32_t first = first_index(attempt, dataset.elements);
    const Indices indices = summed_indices(attempt, element(dataset, first), dataset.elements);
    std::array<Hash256, summed_elements> elements;
    std::ranges::transform(indices, elements.begin(),
                           [&](std::uint32_t index) { return element(dataset, index); });
    const Hash256 sum = sum_of(elements);
    return {{sum, blake2b256(sum)}, std::max(first, std::ranges::max(indices)) / elements_per_page + 1};
}

std::vector<HashResult> Autolykos::hash_many(const LightDataset& dataset,
                                             std::span<const Attempt> attempts) const {
    std::vector<HashResult> results(attempts.size());
    std::ranges::transform(attempts, results.begin(),
                           [&](const Attempt& attempt) { return trace(dataset, attempt).result; });
    return results;
}

Hash256 Autolykos::final_hash(const Attempt& /*attempt*/, const Hash256& sum) const {
    return blake2b256(sum);
}

Hash512 Autolykos::item(const LightDataset& dataset, std::uint32_t index) const {
    return concatenated(element(dataset, 2 * index), element(dataset, 2 * index + 1));
}

}  // namespace adit::algorithms
