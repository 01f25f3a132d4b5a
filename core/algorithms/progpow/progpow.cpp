#include "algorithms/progpow/progpow.hpp"

#include "algorithms/chains.hpp"
#include "algorithms/keccak_rounds.hpp"

#include <string_view>

namespace adit::algorithms {
namespace {

/// Keccak-f[800] of the message, with as much of the padding as fits.
template <class Message>
KawPowWords permuted(const Message& message) noexcept {
    constexpr std::string_view padding = "rAVENCOINKAWPOW";
    constexpr std::size_t message_words = sizeof message / sizeof(std::uint32_t);
    KeccakState<std::uint32_t> state{};
    std::memcpy(state.data(), &message, sizeof message);
    std::copy_n(padding.begin(), state.size() - message_words, state.begin() + message_words);
    keccak_permute<std::uint32_t>(state);
    KawPowWords words{};
    std::copy_n(state.begin(), words.size(), words.begin());
    return words;
}

}  // namespace

KawPowWords kawpow_opening(const Hash256& header, std::uint64_t nonce) noexcept {
    return permuted(concatenated(header, nonce));
}

Hash256 kawpow_closing(const KawPowWords& opening, const Hash256& mix_hash) noexcept {
    return std::bit_cast<Hash256>(permuted(concatenated(opening, mix_hash)));
}

std::vector<HashResult> ProgPow::hash_many(const LightDataset& dataset,
                                           std::span<const Attempt> attempts) const {
    const std::vector<Hash512> table = table_of(dataset);
    return run_chains<KawPowChain>(dataset, attempts, [&](KawPowChain& chain, const Attempt& one) {
        chain.start(kawpow_program(one.height), table.data(), one.header, one.nonce);
    });
}

HashResult ProgPow::hash_with_hint(const LightDataset& dataset, const Attempt& attempt, Reads& hint) const {
    const std::vector<Hash512> table = table_of(dataset);
    return follow_hint<KawPowChain>(dataset, attempt, hint, [&](KawPowChain& chain, const Attempt& one) {
        chain.start(kawpow_program(one.height), table.data(), one.header, one.nonce);
    });
}

Hash256 ProgPow::final_hash(const Hash256& header, std::uint64_t nonce, const Hash256& mix_hash) const {
    return kawpow_closing(kawpow_opening(header, nonce), mix_hash);
}

std::vector<Hash512> ProgPow::table_of(const LightDataset& dataset) const {
    std::array<std::uint32_t, kawpow_table_items> indices{};
    std::iota(indices.begin(), indices.end(), 0);
    std::vector<Hash512> table(indices.size());
    dataset_items(dataset, indices, table);
    return table;
}

}  // namespace adit::algorithms
