#include "algorithms/ethash/ethash.hpp"

#include "algorithms/chains.hpp"
#include "algorithms/keccak.hpp"
#include "algorithms/words.hpp"

#include <bit>

namespace adit::algorithms {
namespace {

Hash512 opening_hash(const Hash256& header, std::uint64_t nonce) noexcept {
    return keccak512(concatenated(header, nonce));
}

Hash256 closing_hash(const Hash512& opening, const Hash256& mix_hash) noexcept {
    return keccak256(concatenated(opening, mix_hash));
}

/// Computes one hash, a round at a time, as chains.hpp describes.
class EthashChain {
public:
    static constexpr std::uint32_t items_per_read = 2;

    static void start(EthashChain& chain, const Attempt& attempt) noexcept {
        chain.opening_ = opening_hash(attempt.header, attempt.nonce);
        chain.mix_ = std::bit_cast<decltype(mix_)>(concatenated(chain.opening_, chain.opening_));
    }

    std::uint32_t next_read(std::uint32_t round, std::uint32_t pages) const noexcept {
        return fnv(round ^ read<std::uint32_t>(&opening_, 0), mix_[round % mix_.size()]) % pages;
    }

    void take_round(std::uint32_t /*round*/, const void* page) noexcept {
        for (std::size_t k = 0; k < mix_.size(); ++k) {
            mix_[k] = fnv(mix_[k], read<std::uint32_t>(page, k));
        }
    }

    HashResult finish() const noexcept {
        const Hash256 mix_hash = folded(mix_);
        return {mix_hash, closing_hash(opening_, mix_hash)};
    }

private:
    Hash512 opening_;
    std::array<std::uint32_t, 32> mix_;
};

}  // namespace

std::vector<HashResult> Ethash::hash_many(const LightDataset& dataset,
                                          std::span<const Attempt> attempts) const {
    return run_chains<EthashChain>(dataset, attempts, EthashChain::start);
}

HashResult Ethash::hash_with_hint(const LightDataset& dataset, const Attempt& attempt, Reads& hint) const {
    return follow_hint<EthashChain>(dataset, attempt, hint, EthashChain::start);
}

Hash256 Ethash::final_hash(const Attempt& attempt, const Hash256& mix_hash) const {
    return closing_hash(opening_hash(attempt.header, attempt.nonce), mix_hash);
}

}  // namespace adit::algorithms
