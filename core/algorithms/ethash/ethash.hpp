// The Ethash family, which also serves Etchash.
#pragma once

#include "algorithms/hash_function.hpp"

namespace adit::algorithms {

class Ethash final : public HashFunction {
public:
    std::string_view name() const override { return "ethash"; }
    std::vector<HashResult> hash_many(const LightDataset& dataset,
                                      std::span<const Attempt> attempts) const override;
    HashResult hash_with_hint(const LightDataset& dataset, const Attempt& attempt,
                              Reads& hint) const override;
    Hash256 final_hash(const Attempt& attempt, const Hash256& mix_hash) const override;
    std::uint32_t read_bytes() const override { return 2 * sizeof(Hash512); }
};

}  // namespace adit::algorithms
