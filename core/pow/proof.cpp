#include "pow/proof.hpp"

#include "pow/ethash_chain.hpp"
#include "pow/kawpow_chain.hpp"

#include <numeric>

namespace adit::pow {
namespace {

using KawPowTable = std::array<Hash512, kawpow_table_items>;

KawPowTable kawpow_table(const LightDataset& dataset) noexcept {
    std::array<std::uint32_t, kawpow_table_items> indices{};
    std::iota(indices.begin(), indices.end(), 0);
    KawPowTable table;
    dataset_items(dataset, indices, table);
    return table;
}

template <class Chain, class Start>
void run_side_by_side(const LightDataset& dataset, std::span<const Attempt> attempts,
                      std::span<HashResult> results, Start start) noexcept {
    constexpr std::uint32_t width = Chain::items_per_read;
    const std::uint32_t reads = 2 * dataset.pages / width;
    std::array<Chain, attempts_at_once> chains;
    std::array<std::uint32_t, attempts_at_once * width> indices;
    std::array<Hash512, attempts_at_once * width> items;

    for (std::size_t i = 0; i < attempts.size(); ++i) {
        start(chains[i], attempts[i]);
    }
    for (std::uint32_t round = 0; round < rounds_per_hash; ++round) {
        for (std::size_t i = 0; i < attempts.size(); ++i) {
            std::iota(indices.begin() + i * width, indices.begin() + (i + 1) * width,
                      chains[i].next_read(round, reads) * width);
        }
        dataset_items(dataset, std::span(indices).first(attempts.size() * width), items);
        for (std::size_t i = 0; i < attempts.size(); ++i) {
            chains[i].take_round(round, &items[i * width]);
        }
    }
    for (std::size_t i = 0; i < attempts.size(); ++i) {
        results[i] = chains[i].finish();
    }
}

/// Takes up to attempts_at_once.
void hash_some(Algorithm algorithm, const LightDataset& dataset, std::span<const Attempt> attempts,
               std::span<HashResult> results) noexcept {
    if (algorithm == Algorithm::kawpow) {
        const KawPowTable table = kawpow_table(dataset);
        run_side_by_side<KawPowChain>(
            dataset, attempts, results, [&](KawPowChain& chain, const Attempt& attempt) {
                chain.start(kawpow_program(attempt.height), &table, attempt.header, attempt.nonce);
            });
    } else {
        run_side_by_side<EthashChain>(
            dataset, attempts, results,
            [](EthashChain& chain, const Attempt& attempt) { chain.start(attempt.header, attempt.nonce); });
    }
}

}  // namespace

HashResult hash(Algorithm algorithm, const LightDataset& dataset, const Hash256& header, std::uint64_t height,
                std::uint64_t nonce) noexcept {
    const Attempt attempt{header, height, nonce};
    HashResult result;
    hash_some(algorithm, dataset, {&attempt, 1}, {&result, 1});
    return result;
}

std::vector<HashResult> hash_many(Algorithm algorithm, const LightDataset& dataset,
                                  std::span<const Attempt> attempts) {
    std::vector<HashResult> results(attempts.size());
    for (std::size_t first = 0; first < attempts.size(); first += attempts_at_once) {
        const std::size_t count = std::min(attempts_at_once, attempts.size() - first);
        hash_some(algorithm, dataset, attempts.subspan(first, count),
                  std::span(results).subspan(first, count));
    }
    return results;
}

Hash256 final_hash(Algorithm algorithm, const Hash256& header, std::uint64_t nonce,
                   const Hash256& mix_hash) noexcept {
    return algorithm == Algorithm::kawpow ? kawpow_closing(kawpow_opening(header, nonce), mix_hash)
                                          : ethash_closing(ethash_opening(header, nonce), mix_hash);
}

std::vector<Hash512> table_of(Algorithm algorithm, const LightDataset& dataset) {
    if (algorithm != Algorithm::kawpow) {
        return {};
    }
    const KawPowTable table = kawpow_table(dataset);
    return {table.begin(), table.end()};
}

std::uint64_t program_of(Algorithm algorithm, std::uint64_t height) noexcept {
    return algorithm == Algorithm::kawpow ? height / kawpow_blocks_per_period : 0;
}

std::uint32_t page_bytes_of(Algorithm algorithm) noexcept {
    return sizeof(Hash512) *
           (algorithm == Algorithm::kawpow ? KawPowChain::items_per_read : EthashChain::items_per_read);
}

}  // namespace adit::pow
