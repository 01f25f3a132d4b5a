#include "algorithms/ethash/ethash.hpp"

#include "algorithms/chains.hpp"
#include "algorithms/keccak.hpp"
#include "algorithms/words.hpp"

#include <bit>

namespace adit::algorithms {

Hash512 ethash_opening(const Hash256& header, std::uint64_t nonce) noexcept {
    return keccak512(concatenated(header, nonce));
}

Hash256 ethash_closing(const Hash512& opening, const Hash256& mix_hash) noexcept {
    return keccak256(concatenated(opening, mix_hash));
}

void EthashChain::start(const Hash256& header, std::uint64_t nonce) noexcept {
    opening_ = ethash_opening(header, nonce);
    mix_ = std::bit_cast<decltype(mix_)>(concatenated(opening_, opening_));
}

std::uint32_t EthashChain::next_read(std::uint32_t round, std::uint32_t pages) const noexcept {
    return fnv(round ^ read<std::uint32_t>(&opening_, 0), mix_[round % mix_.size()]) % pages;
}

void EthashChain::take_round(std::uint32_t /*round*/, const void* page) noexcept {
    for (std::size_t k = 0; k < mix_.size(); ++k) {
        mix_[k] = fnv(mix_[k], read<std::uint32_t>(page, k));
    }
}

HashResult EthashChain::finish() const noexcept {
    std::array<std::uint32_t, 8> folded{};
    for (std::size_t k = 0; k < folded.size(); ++k) {
        folded[k] = fnv(fnv(fnv(mix_[4 * k], mix_[4 * k + 1]), mix_[4 * k + 2]), mix_[4 * k + 3]);
    }
    const auto mix_hash = std::bit_cast<Hash256>(folded);
    return {mix_hash, ethash_closing(opening_, mix_hash)};
}

std::vector<HashResult> Ethash::hash_many(const LightDataset& dataset,
                                          std::span<const Attempt> attempts) const {
    return run_chains<EthashChain>(dataset, attempts, [](EthashChain& chain, const Attempt& one) {
        chain.start(one.header, one.nonce);
    });
}

HashResult Ethash::hash_with_hint(const LightDataset& dataset, const Attempt& attempt, Reads& hint) const {
    return follow_hint<EthashChain>(dataset, attempt, hint, [](EthashChain& chain, const Attempt& one) {
        chain.start(one.header, one.nonce);
    });
}

Hash256 Ethash::final_hash(const Hash256& header, std::uint64_t nonce, const Hash256& mix_hash) const {
    return ethash_closing(ethash_opening(header, nonce), mix_hash);
}

}  // namespace adit::algorithms
