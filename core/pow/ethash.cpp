#include "pow/ethash.hpp"

#include "pow/keccak.hpp"
#include "pow/words.hpp"

#include <bit>

namespace adit::pow {
namespace {

constexpr std::uint32_t rounds = 64;

using PageWords = std::array<std::uint32_t, 32>;

template <class First, class Second>
auto joined(const First& first, const Second& second) noexcept {
    struct Pair {
        First first;
        Second second;
    };
    return std::bit_cast<std::array<std::uint8_t, sizeof(First) + sizeof(Second)>>(Pair{first, second});
}

Hash512 opening_hash(const Hash256& header, std::uint64_t nonce) noexcept {
    return keccak512(joined(header, nonce));
}

template <class ReadPage>
HashResult hash(std::uint32_t pages, ReadPage read_page, const Hash256& header,
                std::uint64_t nonce) noexcept {
    const Hash512 opening = opening_hash(header, nonce);
    auto mix = std::bit_cast<PageWords>(joined(opening, opening));
    const std::uint32_t first_word = mix[0];
    for (std::uint32_t round = 0; round < rounds; ++round) {
        const std::uint32_t index = fnv(round ^ first_word, mix[round % mix.size()]) % pages;
        const auto page = std::bit_cast<PageWords>(read_page(index));
        for (std::size_t k = 0; k < mix.size(); ++k) {
            mix[k] = fnv(mix[k], page[k]);
        }
    }

    std::array<std::uint32_t, 8> folded{};
    for (std::size_t k = 0; k < folded.size(); ++k) {
        folded[k] = fnv(fnv(fnv(mix[4 * k], mix[4 * k + 1]), mix[4 * k + 2]), mix[4 * k + 3]);
    }
    const auto mix_hash = std::bit_cast<Hash256>(folded);
    return {mix_hash, ethash_final(header, nonce, mix_hash)};
}

}  // namespace

HashResult ethash(const LightDataset& dataset, const Hash256& header, std::uint64_t nonce) noexcept {
    const auto compute = [&](std::uint32_t index) { return dataset_page(dataset, index); };
    return hash(dataset.pages, compute, header, nonce);
}

HashResult ethash(std::span<const Hash512> dataset, const Hash256& header, std::uint64_t nonce) noexcept {
    const auto look_up = [&](std::uint32_t index) {
        return joined(dataset[2UL * index], dataset[2UL * index + 1]);
    };
    return hash(static_cast<std::uint32_t>(dataset.size() / 2), look_up, header, nonce);
}

Hash256 ethash_final(const Hash256& header, std::uint64_t nonce, const Hash256& mix_hash) noexcept {
    return keccak256(joined(opening_hash(header, nonce), mix_hash));
}

}  // namespace adit::pow
