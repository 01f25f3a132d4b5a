#include "check/reference.hpp"

#include "algorithms/algorithm.hpp"
#include "algorithms/target.hpp"
#include "base/hash.hpp"

#include <bit>

namespace adit::check {
namespace {

constexpr std::uint32_t most_pages_kept = 1U << 15;

}  // namespace

Shape shape_of(const algorithms::Epoch& epoch, std::optional<algorithms::Algorithm> algorithm) {
    return {algorithms::light_cache_items(epoch), algorithms::dataset_pages(epoch), epoch.parents,
            algorithms::seed_of(epoch), algorithm};
}

Reference::Reference(const Shape& shape)
    : shape_(shape), algorithm_(shape.algorithm.value()), light_cache_(shape.light_cache_items) {
    algorithms::build_light_cache({&light_cache_.front().bytes, light_cache_.size()}, shape.seed);
    if (shape.pages <= most_pages_kept) {
        for (std::uint32_t index = 0; index < item_count(); ++index) {
            items_.push_back(algorithms::dataset_item(light(), index));
        }
    } else {
        items_ = algorithm_.hash_function().table_of(light());
    }
}

adit_dataset_spec Reference::spec() const {
    return {.struct_size = sizeof(adit_dataset_spec),
            .parents = shape_.parents,
            .algorithm = algorithm_ == algorithms::Algorithm("kawpow") ? "kawpow" : "ethash",
            .light_cache = light_cache_.front().bytes.data(),
            .light_cache_items = shape_.light_cache_items,
            .pages = shape_.pages};
}

Hash512 Reference::item(std::uint32_t index) const {
    return algorithms::dataset_item(light(), index);
}

algorithms::HashResult Reference::hash(const adit_batch& batch, std::uint64_t nonce) const {
    const auto header = std::bit_cast<Hash256>(batch.header);
    return algorithm_.hash_function().hash(light(), {header, batch.height, nonce});
}

Hits Reference::hits(const adit_batch& batch) const {
    std::vector<algorithms::Attempt> attempts(batch.count,
                                              {std::bit_cast<Hash256>(batch.header), batch.height});
    for (std::uint32_t offset = 0; offset < batch.count; ++offset) {
        attempts[offset].nonce = batch.first_nonce + offset;
    }
    const std::vector<algorithms::HashResult> results =
        algorithm_.hash_function().hash_many(light(), attempts);
    Hits hits;
    for (std::uint32_t offset = 0; offset < batch.count; ++offset) {
        if (algorithms::boundary_of(results[offset].final_hash) <= batch.boundary) {
            hits[attempts[offset].nonce] = to_hex(results[offset].mix_hash);
        }
    }
    return hits;
}

algorithms::Reads Reference::reads(const adit_batch& batch, std::uint64_t nonce) const {
    algorithms::Reads reads{};
    algorithm_.hash_function().hash_with_hint(
        light(), {std::bit_cast<Hash256>(batch.header), batch.height, nonce}, reads);
    return reads;
}

algorithms::LightDataset Reference::light() const {
    return {{&light_cache_.front().bytes, light_cache_.size()}, shape_.pages, shape_.parents, items_};
}

}  // namespace adit::check
