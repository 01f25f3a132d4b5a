#include "check/reference.hpp"

#include "pow/hex.hpp"
#include "pow/target.hpp"

#include <bit>

namespace adit::check {
namespace {

constexpr std::uint32_t most_pages_kept = 1U << 15;

}  // namespace

Shape shape_of(const pow::Epoch& epoch, std::optional<pow::Algorithm> algorithm) {
    return {pow::light_cache_items(epoch), pow::dataset_pages(epoch), epoch.parents, pow::seed_of(epoch),
            algorithm};
}

Reference::Reference(const Shape& shape)
    : shape_(shape), algorithm_(shape.algorithm.value()), light_cache_(shape.light_cache_items) {
    pow::build_light_cache({&light_cache_.front().bytes, light_cache_.size()}, shape.seed);
    if (shape.pages <= most_pages_kept) {
        for (std::uint32_t index = 0; index < item_count(); ++index) {
            items_.push_back(pow::dataset_item(light(), index));
        }
    } else {
        items_ = pow::table_of(algorithm_, light());
    }
}

adit_dataset_spec Reference::spec() const {
    return {.struct_size = sizeof(adit_dataset_spec),
            .parents = shape_.parents,
            .algorithm = algorithm_ == pow::Algorithm::kawpow ? "kawpow" : "ethash",
            .light_cache = light_cache_.front().bytes.data(),
            .light_cache_items = shape_.light_cache_items,
            .pages = shape_.pages};
}

pow::Hash512 Reference::item(std::uint32_t index) const {
    return pow::dataset_item(light(), index);
}

pow::HashResult Reference::hash(const adit_batch& batch, std::uint64_t nonce) const {
    const auto header = std::bit_cast<pow::Hash256>(batch.header);
    return pow::hash(algorithm_, light(), header, batch.height, nonce);
}

Hits Reference::hits(const adit_batch& batch) const {
    std::vector<pow::Attempt> attempts(batch.count,
                                       {std::bit_cast<pow::Hash256>(batch.header), batch.height});
    for (std::uint32_t offset = 0; offset < batch.count; ++offset) {
        attempts[offset].nonce = batch.first_nonce + offset;
    }
    const std::vector<pow::HashResult> results = pow::hash_many(algorithm_, light(), attempts);
    Hits hits;
    for (std::uint32_t offset = 0; offset < batch.count; ++offset) {
        if (pow::boundary_of(results[offset].final_hash) <= batch.boundary) {
            hits[attempts[offset].nonce] = pow::to_hex(results[offset].mix_hash);
        }
    }
    return hits;
}

pow::Reads Reference::reads(const adit_batch& batch, std::uint64_t nonce) const {
    pow::Reads reads{};
    pow::hash_with_hint(algorithm_, light(), {std::bit_cast<pow::Hash256>(batch.header), batch.height, nonce},
                        reads);
    return reads;
}

pow::LightDataset Reference::light() const {
    return {{&light_cache_.front().bytes, light_cache_.size()}, shape_.pages, shape_.parents, items_};
}

}  // namespace adit::check
