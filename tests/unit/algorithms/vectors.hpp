// The entries of tests/known_answers.json, and of the files in $ADIT_VECTORS.
#pragma once

#include "algorithms/algorithm.hpp"
#include "algorithms/epoch.hpp"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace adit::test {

struct HashVector {
    algorithms::Algorithm algorithm;
    std::uint64_t block = 0;
    std::optional<std::uint32_t> epoch_number;
    Hash256 header{};
    std::uint64_t nonce = 0;
    algorithms::HashResult result;
    std::optional<Hash256> target;
    std::vector<std::uint8_t> long_header;

    algorithms::Attempt attempt() const { return {header, block, nonce, long_header}; }
};

struct EpochVector {
    algorithms::Epoch epoch;
    Hash256 seed{};
    std::uint64_t light_cache_bytes = 0;
    std::uint64_t dataset_bytes = 0;
    std::optional<Hash256> light_cache_keccak256;  ///< Entries that give only the sizes lack it.
    std::map<std::uint32_t, std::string> items_in_hex;
};

/// A file holds the prefix, and then the whole light cache or dataset.
struct PublishedFiles {
    algorithms::Epoch epoch;
    std::vector<std::uint8_t> prefix;
    Hash256 light_cache_sha256{};
    Hash256 dataset_sha256{};
};

/// The known answers are built into the program, so that it can be carried to another machine.
std::vector<HashVector> known_answers();

/// Whether $ADIT_VECTORS is set, as the three readers below need it to be.
bool have_public_vectors();
std::vector<HashVector> public_hashes();
std::vector<EpochVector> public_epochs();
std::vector<PublishedFiles> published_files();

/// The SHA-256 of the prefix, and then of each piece that next_piece gives until an empty one.
Hash256 file_sha256(const PublishedFiles& files, const std::function<std::span<const Hash512>()>& next_piece);

}  // namespace adit::test
