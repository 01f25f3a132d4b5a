// What a plugin's results are compared with.
#pragma once

#include "algorithms/algorithm.hpp"
#include "algorithms/epoch.hpp"

#include <adit/plugin.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace adit::check {

/// Mix hashes in hex, by nonce.
using Hits = std::map<std::uint64_t, std::string>;

struct Shape {
    std::uint32_t light_cache_items = 61;
    std::uint32_t pages = 257;
    std::uint32_t parents = 16;
    Hash256 seed{};
    std::optional<algorithms::Algorithm> algorithm;  ///< a Session fills in one that its plugin has
};

Shape shape_of(const algorithms::Epoch& epoch, std::optional<algorithms::Algorithm> algorithm = {});

class Reference {
public:
    explicit Reference(const Shape& shape);

    /// All but the progress callback.
    adit_dataset_spec spec() const;
    std::uint32_t item_count() const { return 2 * shape_.pages; }
    Hash512 item(std::uint32_t index) const;
    algorithms::HashResult hash(const adit_batch& batch, std::uint64_t nonce) const;
    Hits hits(const adit_batch& batch) const;
    algorithms::Reads reads(const adit_batch& batch, std::uint64_t nonce) const;

private:
    struct alignas(ADIT_ITEM_BYTES) AlignedItem {
        Hash512 bytes;
    };

    algorithms::LightDataset light() const;

    Shape shape_;
    algorithms::Algorithm algorithm_;
    std::vector<AlignedItem> light_cache_;
    /// All of a small dataset, whose hashes are then cheap; else its table.
    std::vector<Hash512> items_;
};

}  // namespace adit::check
