// What a family of algorithms gives the rest of Adit. Each family has a folder beside this file.
#pragma once

#include "algorithms/dataset.hpp"
#include "algorithms/target.hpp"
#include "base/hash.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string_view>
#include <vector>

namespace adit::algorithms {

/// The input of one hash.
struct Attempt {
    Hash256 header{};
    std::uint64_t height = 0;
    std::uint64_t nonce = 0;
    std::span<const std::uint8_t>
        long_header{};  ///< If the family's header has more than 32 bytes, this is it.
};

struct HashResult {
    Hash256 mix_hash{};
    Hash256 final_hash{};

    bool operator==(const HashResult&) const = default;
};

struct TracedHash {
    HashResult result;
    std::uint32_t pages_needed = 0;  ///< The hash reads only the first so many pages of the dataset.
};

/// hash_many() computes this many hashes together, so passing it more saves no further time.
inline constexpr std::size_t attempts_at_once = 32;

/// Where in the dataset each of a hash's reads went, in units of read_bytes().
using Reads = std::array<std::uint32_t, 64>;

/// A family's hash with one algorithm's parameters, computed from the light cache. Any thread may call it.
class HashFunction {
public:
    virtual ~HashFunction() = default;

    /// The name that plugins know it by. Etchash is "ethash" to them, since only its epochs differ.
    /// It is a string literal, so its data() can be passed to C.
    virtual std::string_view name() const = 0;

    /// Computes one hash, which takes milliseconds.
    HashResult hash(const LightDataset& dataset, const Attempt& attempt) const {
        return hash_many(dataset, {&attempt, 1}).front();
    }

    /// Computes several hashes. They wait for memory together, which is much faster than one by one.
    virtual std::vector<HashResult> hash_many(const LightDataset& dataset,
                                              std::span<const Attempt> attempts) const = 0;

    /// Computes one hash, faster if the hint has its reads right. A wrong hint is corrected, and does no
    /// harm.
    virtual HashResult hash_with_hint(const LightDataset& dataset, const Attempt& attempt,
                                      Reads& /*hint*/) const {
        return hash(dataset, attempt);
    }

    /// Computes one hash, and how much of the dataset a device must hold to finish it.
    /// A family that takes no hints must override this.
    virtual TracedHash trace(const LightDataset& dataset, const Attempt& attempt) const {
        Reads reads{};
        const HashResult result = hash_with_hint(dataset, attempt, reads);
        const std::uint32_t pages_per_read = read_bytes() / (2 * std::uint32_t{sizeof(Hash512)});
        return {result, std::max((std::ranges::max(reads) + 1) * pages_per_read, min_pages())};
    }

    /// The cheap check of a hit: the final hash that its claimed mix hash would give. It takes a microsecond.
    virtual Hash256 final_hash(const Attempt& attempt, const Hash256& mix_hash) const = 0;

    /// Whether a final hash is a share at this target.
    virtual bool meets(const Hash256& final_hash, const Hash256& target) const {
        return algorithms::meets(final_hash, target);
    }

    virtual std::size_t header_bytes() const { return sizeof(Hash256); }

    /// If it does not, its dataset is the table of one block.
    virtual bool uses_light_cache() const { return true; }

    /// Computes one item of the dataset.
    virtual Hash512 item(const LightDataset& dataset, std::uint32_t index) const {
        return dataset_item(dataset, index);
    }

    /// Every hash reads this many items from the start of the dataset, as a table.
    virtual std::uint32_t table_items() const { return 0; }

    /// The smallest dataset that can be hashed.
    std::uint32_t min_pages() const { return std::max(table_items() / 2, 1U); }

    /// Computes the table. Keeping them as LightDataset::first_items spares each hash from doing so again.
    std::vector<Hash512> table_of(const LightDataset& dataset) const {
        std::vector<std::uint32_t> indices(table_items());
        std::iota(indices.begin(), indices.end(), 0);
        std::vector<Hash512> items(indices.size());
        dataset_items(dataset, indices, items);
        return items;
    }

    /// The program changes after this many blocks. Zero means that the height does not enter the hash.
    virtual std::uint64_t blocks_per_program() const { return 0; }
    /// Whether a job needs its block's height to be hashed.
    virtual bool depends_on_height() const { return blocks_per_program() != 0; }
    /// Heights with the same program hash alike.
    std::uint64_t program_of(std::uint64_t height) const {
        const std::uint64_t blocks = blocks_per_program();
        return blocks == 0 ? 0 : height / blocks;
    }

    /// A hash reads the dataset reads_per_hash() times, read_bytes() at a time.
    virtual std::uint32_t read_bytes() const = 0;
    virtual std::uint32_t reads_per_hash() const { return std::tuple_size_v<Reads>; }

    /// About what fraction of its hashrate a card keeps if it gives up the hashes that need a missing page.
    virtual double rate_by_skipping(double missing_fraction) const {
        // Such a hash saves the reads that it had left. About a third of a hash's time is arithmetic, which
        // it does not save.
        const double survivors = survival(missing_fraction);
        const double reads_made =
            missing_fraction > 0 ? (1 - survivors) / (missing_fraction * reads_per_hash()) : 1;
        return survivors / ((1 + 2 * reads_made) / 3);
    }
    /// The chance that a hash needs none of the missing pages.
    double survival(double missing_fraction) const {
        return std::pow(1 - missing_fraction, reads_per_hash());
    }
};

}  // namespace adit::algorithms
