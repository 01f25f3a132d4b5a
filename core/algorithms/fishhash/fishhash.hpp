// The FishHash family: Ethash's dataset, three reads in each round, and BLAKE3 over a whole block header.
#pragma once

#include "algorithms/hash_function.hpp"
#include "algorithms/words.hpp"

namespace adit::algorithms {

/// Computes one hash, a round at a time. The caller fetches the pages.
class FishHashChain {
public:
    static constexpr std::uint32_t rounds = 32;
    static constexpr std::uint32_t reads_per_round = 3;

    void start(const Attempt& attempt) noexcept;

    /// Returns the number of the page for one of this round's reads.
    std::uint32_t next_read(std::size_t which, std::uint32_t pages) const noexcept {
        return mix_[4 * which] % pages;
    }

    [[gnu::always_inline]] void take_round(const void* first, const void* second,
                                           const void* third) noexcept {
        Mix factor;
        Mix summand;
        for (std::size_t k = 0; k < mix_.size(); ++k) {
            factor[k] = fnv(mix_[k], read<std::uint32_t>(second, k));
            summand[k] = mix_[k] ^ read<std::uint32_t>(third, k);
        }
        for (std::size_t k = 0; k < mix_.size() / 2; ++k) {
            const std::uint64_t mixed = read<std::uint64_t>(first, k) * read<std::uint64_t>(&factor, k) +
                                        read<std::uint64_t>(&summand, k);
            std::memcpy(&mix_[2 * k], &mixed, sizeof mixed);
        }
    }

    HashResult finish() const noexcept;

private:
    using Mix = std::array<std::uint32_t, 32>;

    Hash512 opening_;
    Mix mix_;
};

class FishHash final : public HashFunction {
public:
    static constexpr std::size_t long_header_bytes = 180;

    std::string_view name() const override { return "fishhash"; }
    std::vector<HashResult> hash_many(const LightDataset& dataset,
                                      std::span<const Attempt> attempts) const override;
    TracedHash trace(const LightDataset& dataset, const Attempt& attempt) const override;
    Hash256 final_hash(const Attempt& attempt, const Hash256& mix_hash) const override;
    std::size_t header_bytes() const override { return long_header_bytes; }
    std::uint32_t read_bytes() const override { return 2 * sizeof(Hash512); }
    std::uint32_t reads_per_hash() const override {
        return FishHashChain::rounds * FishHashChain::reads_per_round;
    }
};

}  // namespace adit::algorithms
