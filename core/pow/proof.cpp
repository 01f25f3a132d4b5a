#include "pow/proof.hpp"

#include "pow/ethash_chain.hpp"
#include "pow/kawpow_chain.hpp"

#include <numeric>
#include <utility>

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

template <class Chain, class Start>
HashResult follow_hint(const LightDataset& dataset, const Attempt& attempt, Reads& hint,
                       Start start) noexcept {
    constexpr std::uint32_t width = Chain::items_per_read;
    const std::uint32_t reads = 2 * dataset.pages / width;
    std::array<std::uint32_t, rounds_per_hash * width> indices;
    std::array<Hash512, rounds_per_hash * width> items;
    const auto compute = [&](std::uint32_t first_round, std::uint32_t rounds) {
        for (std::uint32_t i = first_round * width; i < (first_round + rounds) * width; ++i) {
            indices[i] = hint[i / width] % reads * width + i % width;
        }
        dataset_items(dataset, std::span(indices).subspan(first_round * width, rounds * width),
                      std::span(items).subspan(first_round * width));
    };
    compute(0, rounds_per_hash);

    Chain chain;
    start(chain, attempt);
    for (std::uint32_t round = 0; round < rounds_per_hash; ++round) {
        const std::uint32_t read = chain.next_read(round, reads);
        if (std::exchange(hint[round], read) != read) {
            compute(round, 1);
        }
        chain.take_round(round, &items[round * width]);
    }
    return chain.finish();
}

/// Calls run<Chain>(start), where start(chain, attempt) begins a hash.
template <class Run>
auto with_chain_of(Algorithm algorithm, const LightDataset& dataset, Run run) noexcept {
    if (algorithm == Algorithm::kawpow) {
        const KawPowTable table = kawpow_table(dataset);
        return run.template operator()<KawPowChain>([&](KawPowChain& chain, const Attempt& attempt) {
            chain.start(kawpow_program(attempt.height), &table, attempt.header, attempt.nonce);
        });
    }
    return run.template operator()<EthashChain>(
        [](EthashChain& chain, const Attempt& attempt) { chain.start(attempt.header, attempt.nonce); });
}

/// Takes up to attempts_at_once.
void hash_some(Algorithm algorithm, const LightDataset& dataset, std::span<const Attempt> attempts,
               std::span<HashResult> results) noexcept {
    with_chain_of(algorithm, dataset, [&]<class Chain>(auto start) {
        run_side_by_side<Chain>(dataset, attempts, results, start);
    });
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

HashResult hash_with_hint(Algorithm algorithm, const LightDataset& dataset, const Attempt& attempt,
                          Reads& hint) noexcept {
    return with_chain_of(algorithm, dataset, [&]<class Chain>(auto start) {
        return follow_hint<Chain>(dataset, attempt, hint, start);
    });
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
