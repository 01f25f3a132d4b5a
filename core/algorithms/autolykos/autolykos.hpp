// The Autolykos2 family. Its dataset is a table that changes with every block, and its "mix hash" is the sum
// of the elements that a hash reads.
#pragma once

#include "algorithms/autolykos/blake2b.hpp"
#include "algorithms/autolykos/table_size.hpp"
#include "algorithms/hash_function.hpp"

namespace adit::algorithms {

class Autolykos final : public HashFunction {
public:
    static constexpr std::uint32_t summed_elements = 32;

    using Indices = std::array<std::uint32_t, summed_elements>;

    std::string_view name() const override { return "autolykos2"; }
    std::vector<HashResult> hash_many(const LightDataset& dataset,
                                      std::span<const Attempt> attempts) const override;
    TracedHash trace(const LightDataset& dataset, const Attempt& attempt) const override;
    /// The result does not depend on the attempt, so only a recomputation shows that a sum is a nonce's.
    Hash256 final_hash(const Attempt& attempt, const Hash256& sum) const override;
    bool meets(const Hash256& final_hash, const Hash256& target) const override {
        return final_hash < target;
    }
    bool uses_light_cache() const override { return false; }
    Hash512 item(const LightDataset& dataset, std::uint32_t index) const override;
    bool depends_on_height() const override { return true; }
    std::uint32_t read_bytes() const override { return sizeof(Hash256); }
    std::uint32_t reads_per_hash() const override { return 1 + summed_elements; }
    /// A nonce is dropped before its 32 reads, so a card gets through about twice as many as it could hash.
    double rate_by_skipping(double missing_fraction) const override {
        return std::min(1.0, 2 * survival(missing_fraction));
    }

    // The steps of a hash follow, for callers that have the table in memory.

    static std::uint32_t first_index(const Attempt& attempt, std::uint32_t elements) noexcept;
    static Indices summed_indices(const Attempt& attempt, const Hash256& first_element,
                                  std::uint32_t elements) noexcept;
    static Hash256 sum_of(std::span<const Hash256, summed_elements> elements) noexcept;

    /// Computes an element in each lane. The input is its index and the height, as element_prefix() gives
    /// them.
    template <class Lane>
    [[gnu::always_inline]] static void compute_elements(const Lane& prefixes,
                                                        std::array<Lane, 4>& words) noexcept {
        // The message is the prefix, and then the numbers 0 to 1,023.
        constexpr std::uint64_t message_words = 1025;
        Blake2b<Lane> hash;
        Blake2bBlock<Lane> block{};
        for (std::uint64_t first = 0; first < message_words; first += block.size()) {
            const std::uint64_t count = std::min<std::uint64_t>(block.size(), message_words - first);
#pragma GCC unroll 16
            for (std::uint64_t i = 0; i < 16; ++i) {
                block[i] = Lane{} + (i < count ? __builtin_bswap64(first + i - 1) : 0);
            }
            if (first == 0) {
                block[0] = prefixes;
            }
            hash.add(block, count * sizeof(std::uint64_t), first + count == message_words);
        }
        std::copy_n(hash.state().begin(), words.size(), words.begin());
        words[0] &= ~std::uint64_t{0xff};
    }

    static std::uint64_t element_prefix(std::uint32_t index, std::uint32_t height) noexcept {
        return __builtin_bswap64(std::uint64_t{index} << 32 | height);
    }
};

}  // namespace adit::algorithms
