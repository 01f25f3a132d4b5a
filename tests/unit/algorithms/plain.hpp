// Plain references that read like the specifications. They are slow, and of Adit's own hashing code they use
// only Keccak, BLAKE2b and BLAKE3. The fast code is tested against them.
#pragma once

#include "algorithms/hash_function.hpp"
#include "algorithms/progpow/program.hpp"

#include <vector>

namespace adit::test::plain {

std::vector<Hash512> light_cache(std::uint32_t items, const Hash256& seed);
Hash512 dataset_item(const algorithms::LightDataset& dataset, std::uint32_t index);

algorithms::HashResult ethash(const algorithms::LightDataset& dataset, const algorithms::Attempt& attempt);
algorithms::HashResult progpow(const algorithms::ProgPowParameters& parameters,
                               const algorithms::LightDataset& dataset, const algorithms::Attempt& attempt);
algorithms::HashResult fishhash(const algorithms::LightDataset& dataset, const algorithms::Attempt& attempt);

std::vector<std::uint8_t> blake2b(std::span<const std::uint8_t> message, std::size_t output_bytes);
algorithms::HashResult autolykos(std::uint32_t elements, std::uint32_t height,
                                 const algorithms::Attempt& attempt);

}  // namespace adit::test::plain
