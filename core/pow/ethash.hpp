// Shorthands for callers that deal in Ethash alone.
#pragma once

#include "pow/proof.hpp"

namespace adit::pow {

inline HashResult ethash(const LightDataset& dataset, const Hash256& header, std::uint64_t nonce) noexcept {
    return hash(Algorithm::ethash, dataset, header, 0, nonce);
}

inline Hash256 ethash_final(const Hash256& header, std::uint64_t nonce, const Hash256& mix_hash) noexcept {
    return final_hash(Algorithm::ethash, header, nonce, mix_hash);
}

}  // namespace adit::pow
