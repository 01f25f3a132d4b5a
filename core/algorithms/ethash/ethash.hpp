// One Ethash hash, a round at a time.
#pragma once

#include "algorithms/hash_function.hpp"

namespace adit::algorithms {

Hash512 ethash_opening(const Hash256& header, std::uint64_t nonce) noexcept;
Hash256 ethash_closing(const Hash512& opening, const Hash256& mix_hash) noexcept;

class EthashChain {
public:
    static constexpr std::uint32_t items_per_read = 2;

    void start(const Hash256& header, std::uint64_t nonce) noexcept;
    /// Which of the dataset's pages the round takes. Ask before the round.
    std::uint32_t next_read(std::uint32_t round, std::uint32_t pages) const noexcept;
    void take_round(std::uint32_t round, const void* page) noexcept;
    HashResult finish() const noexcept;

private:
    Hash512 opening_;
    std::array<std::uint32_t, 32> mix_;
};

class Ethash final : public HashFunction {
public:
    std::string_view name() const override { return "ethash"; }
    std::vector<HashResult> hash_many(const LightDataset& dataset,
                                      std::span<const Attempt> attempts) const override;
    HashResult hash_with_hint(const LightDataset& dataset, const Attempt& attempt,
                              Reads& hint) const override;
    Hash256 final_hash(const Hash256& header, std::uint64_t nonce, const Hash256& mix_hash) const override;
    std::uint32_t read_bytes() const override { return EthashChain::items_per_read * sizeof(Hash512); }
};

}  // namespace adit::algorithms
