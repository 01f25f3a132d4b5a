#include "check/dataset.hpp"

#include "algorithms/autolykos/table_size.hpp"
#include "algorithms/keccak.hpp"
#include "algorithms/target.hpp"
#include "base/hash.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <random>

namespace adit::check {
namespace {

constexpr std::uint32_t most_pages_kept = 1U << 15;

algorithms::Attempt attempt_of(const adit_batch& batch, std::uint64_t nonce) {
    return {std::bit_cast<Hash256>(batch.header), batch.height, nonce,
            std::span(batch.long_header, batch.long_header_bytes)};
}

Shape as_its_function_needs(Shape shape) {
    using algorithms::elements_per_page;
    if (!shape.function->uses_light_cache()) {
        shape.light_cache_items = shape.parents = 0;
        if (shape.elements == 0) {
            shape.elements = shape.pages * elements_per_page - shape.pages % elements_per_page;
        }
    } else {
        shape.height = 0;
    }
    return shape;
}

}  // namespace

Shape shape_of(const algorithms::Epoch& epoch, const algorithms::HashFunction* function) {
    const algorithms::LightDataset sizes = algorithms::light_dataset(epoch, {});
    return {algorithms::light_cache_items(epoch),
            sizes.pages,
            sizes.parents,
            algorithms::seed_of(epoch),
            function,
            sizes.elements,
            sizes.height};
}

Reference::Reference(const Shape& shape)
    : shape_(as_its_function_needs(shape)),
      algorithm_(shape.function->name()),
      light_cache_(shape_.light_cache_items) {
    if (!light_cache_.empty()) {
        algorithms::build_light_cache({&light_cache_.front().bytes, light_cache_.size()}, shape.seed);
    }
    if (shape.pages <= most_pages_kept) {
        for (std::uint32_t index = 0; index < item_count(); ++index) {
            items_.push_back(item(index));
        }
    } else {
        items_ = shape.function->table_of(light());
    }
}

adit_dataset_spec Reference::spec() const {
    return {.struct_size = sizeof(adit_dataset_spec),
            .parents = shape_.parents,
            .algorithm = algorithm_.c_str(),
            .light_cache = light_cache_.empty() ? nullptr : light_cache_.front().bytes.data(),
            .light_cache_items = shape_.light_cache_items,
            .pages = shape_.pages,
            .elements = shape_.elements,
            .height = shape_.height};
}

algorithms::HashResult Reference::hash(const adit_batch& batch, std::uint64_t nonce) const {
    return shape_.function->hash(light(), attempt_of(batch, nonce));
}

algorithms::TracedHash Reference::trace(const adit_batch& batch, std::uint64_t nonce) const {
    return shape_.function->trace(light(), attempt_of(batch, nonce));
}

Hits Reference::hits(const adit_batch& batch) const {
    std::vector<algorithms::Attempt> attempts(batch.count);
    for (std::uint32_t offset = 0; offset < batch.count; ++offset) {
        attempts[offset] = attempt_of(batch, batch.first_nonce + offset);
    }
    const std::vector<algorithms::HashResult> results = shape_.function->hash_many(light(), attempts);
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
    shape_.function->hash_with_hint(light(), attempt_of(batch, nonce), reads);
    return reads;
}

algorithms::LightDataset Reference::light() const {
    return {{light_cache_.empty() ? nullptr : &light_cache_.front().bytes, light_cache_.size()},
            shape_.pages,
            shape_.parents,
            items_,
            shape_.elements,
            shape_.height};
}

adit_dataset_spec Dataset::spec() {
    adit_dataset_spec spec = reference.spec();
    spec.progress = on_progress;
    spec.progress_context = this;
    spec.donor = donor_;
    return spec;
}

bool Dataset::is_built() {
    const std::scoped_lock lock(mutex_);
    return built_;
}

std::int32_t Dataset::on_progress(void* context, std::uint64_t done, std::uint64_t total) {
    Dataset& self = *static_cast<Dataset*>(context);
    const std::scoped_lock lock(self.mutex_);
    if (done > total || done < self.done_) {
        self.wrong_progress_ = fmt::format("progress() went from {} to {} of {}", self.done_, done, total);
    } else if (self.refused_ && done < total) {
        self.wrong_progress_ = "the build went on after progress() had returned zero";
    }
    self.done_ = done;
    self.built_ = done >= total;
    self.refused_ = self.refused_ || (self.rule_ && !self.rule_(done, total));
    self.changed_.notify_all();
    return self.refused_ ? 0 : 1;
}

adit_batch batch_of(const Dataset& dataset, std::uint64_t first_nonce, std::uint32_t count,
                    std::uint64_t boundary) {
    adit_batch batch{.struct_size = sizeof(adit_batch),
                     .count = count,
                     .first_nonce = first_nonce,
                     .boundary = boundary,
                     .dataset = dataset.handle};
    const std::array<std::uint64_t, 4> fields{first_nonce, count, boundary, dataset.reference.item_count()};
    std::ranges::copy(algorithms::keccak256(std::bit_cast<Hash256>(fields)), batch.header);
    if (const std::size_t bytes = dataset.reference.function().header_bytes(); bytes > sizeof batch.header) {
        batch.long_header_bytes = static_cast<std::uint32_t>(bytes);
        std::seed_seq seed(std::begin(batch.header), std::end(batch.header));
        std::mt19937 random(seed);
        std::generate_n(batch.long_header, bytes - sizeof first_nonce,
                        [&] { return static_cast<std::uint8_t>(random()); });
    }
    return batch;
}

}  // namespace adit::check
