#include "conformance/reference.hpp"

#include "pow/hex.hpp"
#include "pow/target.hpp"

#include <bit>

namespace adit::conformance {
namespace {

constexpr std::uint32_t most_pages_kept = 1U << 15;

}  // namespace

Shape shape_of(const pow::Epoch& epoch) {
    return {pow::light_cache_items(epoch), pow::dataset_pages(epoch), epoch.parents, pow::seed_of(epoch)};
}

Reference::Reference(const Shape& shape) : shape_(shape), light_cache_(shape.light_cache_items) {
    pow::build_light_cache({&light_cache_.front().bytes, light_cache_.size()}, shape.seed);
    if (shape.pages <= most_pages_kept) {
        for (std::uint32_t index = 0; index < item_count(); ++index) {
            items_.push_back(pow::dataset_item(light(), index));
        }
    }
}

adit_dataset_spec Reference::spec() const {
    return {.struct_size = sizeof(adit_dataset_spec),
            .parents = shape_.parents,
            .algorithm = "ethash",
            .light_cache = light_cache_.front().bytes.data(),
            .light_cache_items = shape_.light_cache_items,
            .pages = shape_.pages};
}

pow::Hash512 Reference::item(std::uint32_t index) const {
    return items_.empty() ? pow::dataset_item(light(), index) : items_.at(index);
}

pow::HashResult Reference::hash(const adit_batch& batch, std::uint64_t nonce) const {
    const auto header = std::bit_cast<pow::Hash256>(batch.header);
    return items_.empty() ? pow::ethash(light(), header, nonce) : pow::ethash(items_, header, nonce);
}

Hits Reference::hits(const adit_batch& batch) const {
    Hits hits;
    for (std::uint32_t offset = 0; offset < batch.count; ++offset) {
        const pow::HashResult result = hash(batch, batch.first_nonce + offset);
        if (pow::boundary_of(result.final_hash) <= batch.boundary) {
            hits[batch.first_nonce + offset] = pow::to_hex(result.mix_hash);
        }
    }
    return hits;
}

pow::LightDataset Reference::light() const {
    return {{&light_cache_.front().bytes, light_cache_.size()}, shape_.pages, shape_.parents};
}

}  // namespace adit::conformance
