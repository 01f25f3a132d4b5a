// Ethash, after ethereum.org's specification. ProgPoW uses the same light cache and dataset.
#include "algorithms/keccak.hpp"
#include "unit/algorithms/plain.hpp"

#include <bit>

namespace adit::test::plain {
namespace {

using algorithms::keccak256;
using algorithms::keccak512;
using Words = std::array<std::uint32_t, 16>;

Words words_of(const Hash512& item) {
    return std::bit_cast<Words>(item);
}

std::uint32_t fnv(std::uint32_t a, std::uint32_t b) {
    return (a * 0x01000193) ^ b;
}

std::vector<std::uint8_t> join(std::span<const std::uint8_t> first, std::span<const std::uint8_t> second) {
    std::vector<std::uint8_t> bytes(first.begin(), first.end());
    bytes.insert(bytes.end(), second.begin(), second.end());
    return bytes;
}

}  // namespace

std::vector<Hash512> light_cache(std::uint32_t items, const Hash256& seed) {
    std::vector<Hash512> cache{keccak512(seed)};
    while (cache.size() < items) {
        cache.push_back(keccak512(cache.back()));
    }
    for (int round = 0; round < 3; ++round) {
        for (std::uint32_t i = 0; i < items; ++i) {
            Hash512 mix = cache[(i + items - 1) % items];
            const Hash512& other = cache[words_of(cache[i])[0] % items];
            for (std::size_t k = 0; k < mix.size(); ++k) {
                mix[k] ^= other[k];
            }
            cache[i] = keccak512(mix);
        }
    }
    return cache;
}

Hash512 dataset_item(const algorithms::LightDataset& dataset, std::uint32_t index) {
    const std::span<const Hash512> cache = dataset.light_cache;
    Words mix = words_of(cache[index % cache.size()]);
    mix[0] ^= index;
    mix = words_of(keccak512(std::bit_cast<Hash512>(mix)));
    for (std::uint32_t j = 0; j < dataset.parents; ++j) {
        const Words parent = words_of(cache[fnv(index ^ j, mix[j % 16]) % cache.size()]);
        for (std::size_t k = 0; k < 16; ++k) {
            mix[k] = fnv(mix[k], parent[k]);
        }
    }
    return keccak512(std::bit_cast<Hash512>(mix));
}

algorithms::HashResult ethash(const algorithms::LightDataset& dataset, const algorithms::Attempt& attempt) {
    const Hash512 seed =
        keccak512(join(attempt.header, std::bit_cast<std::array<std::uint8_t, 8>>(attempt.nonce)));
    std::array<std::uint32_t, 32> mix{};
    for (std::size_t k = 0; k < 32; ++k) {
        mix[k] = words_of(seed)[k % 16];
    }
    for (std::uint32_t i = 0; i < 64; ++i) {
        const std::uint32_t page = fnv(i ^ words_of(seed)[0], mix[i % 32]) % dataset.pages;
        const std::array data{words_of(plain::dataset_item(dataset, 2 * page)),
                              words_of(plain::dataset_item(dataset, 2 * page + 1))};
        for (std::size_t k = 0; k < 32; ++k) {
            mix[k] = fnv(mix[k], data[k / 16][k % 16]);
        }
    }
    std::array<std::uint32_t, 8> compressed{};
    for (std::size_t k = 0; k < 8; ++k) {
        compressed[k] = fnv(fnv(fnv(mix[4 * k], mix[4 * k + 1]), mix[4 * k + 2]), mix[4 * k + 3]);
    }
    const auto mix_hash = std::bit_cast<Hash256>(compressed);
    return {mix_hash, keccak256(join(seed, mix_hash))};
}

}  // namespace adit::test::plain
