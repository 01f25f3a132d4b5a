#pragma once

#include "pow/dataset.hpp"
#include "pow/hash.hpp"

namespace adit::pow {

struct HashResult {
    Hash256 mix_hash{};
    Hash256 final_hash{};

    bool operator==(const HashResult&) const = default;
};

/// The reference hash. It takes milliseconds.
HashResult ethash(const LightDataset& dataset, const Hash256& header, std::uint64_t nonce) noexcept;

/// The same over a whole dataset, which has an even number of items.
HashResult ethash(std::span<const Hash512> dataset, const Hash256& header, std::uint64_t nonce) noexcept;

/// The final hash that a claimed mix hash would give. It takes a microsecond, and does not check the mix.
Hash256 ethash_final(const Hash256& header, std::uint64_t nonce, const Hash256& mix_hash) noexcept;

}  // namespace adit::pow
