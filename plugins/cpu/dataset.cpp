#include "dataset.hpp"

#include "algorithms/algorithm.hpp"

#include <algorithm>
#include <cstring>

namespace adit::cpu {
namespace {

constexpr std::uint64_t progress_reports = 1000;

const algorithms::HashFunction& hash_function_of(const adit_dataset_spec& spec) {
    // The SDK's adapter has already refused any name that the plugin does not list.
    const algorithms::HashFunction& function = *algorithms::find_hash_function(spec.algorithm);
    if (spec.pages < function.min_pages()) {
        throw sdk::Error(ADIT_INVALID_ARGUMENT, std::string("a ") + spec.algorithm +
                                                    " dataset has at least " +
                                                    std::to_string(function.min_pages()) + " pages");
    }
    return function;
}

}  // namespace

Dataset::Dataset(const adit_dataset_spec& spec, const Kernel& kernel, ThreadPool& pool,
                 std::atomic<std::uint64_t>& unfilled_bytes)
    : spec_(spec),
      function_(hash_function_of(spec)),
      kernel_(kernel.for_family(function_)),
      pool_(pool),
      unfilled_bytes_(unfilled_bytes),
      memory_(spec.pages * sizeof(Page) + spec.light_cache_items * sizeof(Item), unfilled_bytes),
      pages_(memory_.elements<Page>(0, spec.pages)),
      light_cache_(memory_.elements<Item>(pages_.size_bytes(), spec.light_cache_items)),
      table_(function_.table_items() / 2),
      chunk_filled_((spec.pages + chunk_pages - 1) / chunk_pages) {
    if (spec.progress(spec.progress_context, 0, spec.pages) == 0) {
        throw sdk::Error(ADIT_CANCELLED, "the dataset's build was given up");
    }
    std::copy_n(spec.light_cache, light_cache_.size_bytes(),
                reinterpret_cast<std::uint8_t*>(light_cache_.data()));
    kernel_.compute_pages(view(), 0, table_);
    unfilled_bytes_ += pages_.size_bytes();
    pool_.add_build(*this);
}

Dataset::~Dataset() {
    pool_.cancel(*this);
    unfilled_bytes_ -= (spec_.pages - filled_pages_) * sizeof(Page);
}

DatasetView Dataset::view() const noexcept {
    return {&function_,     light_cache_,  pages_,
            spec_.parents,  table_.data(), filled_pages_ == spec_.pages ? nullptr : chunk_filled_.data(),
            spec_.elements, spec_.height};
}

void Dataset::read_items(std::uint32_t first, std::span<std::uint8_t> items) {
    const std::uint64_t count = items.size() / sizeof(Item);
    if (first + count > 2 * pages_.size()) {
        throw sdk::Error(ADIT_INVALID_ARGUMENT,
                         "the dataset has only " + std::to_string(2 * pages_.size()) + " items");
    }
    const DatasetView dataset = view();
    for (std::uint64_t offset = 0; offset < count; ++offset) {
        const auto number = static_cast<std::uint32_t>((first + offset) / 2);
        Page page;
        if (dataset.holds(number)) {
            page = pages_[number];
        } else {
            kernel_.compute_pages(dataset, number, {&page, 1});
        }
        std::memcpy(&items[offset * sizeof(Item)], &page[(first + offset) % 2], sizeof(Item));
    }
}

bool Dataset::step() noexcept {
    const std::uint32_t chunk = next_chunk_++;
    if (chunk >= chunk_filled_.size() || abandoned_) {
        return false;
    }
    const std::uint32_t first = chunk * chunk_pages;
    const std::uint32_t count = std::min(chunk_pages, spec_.pages - first);
    kernel_.compute_pages(view(), first, pages_.subspan(first, count));
    chunk_filled_[chunk] = true;
    count_filled(count);
    return true;
}

void Dataset::count_filled(std::uint32_t pages) {
    const std::scoped_lock lock(progress_mutex_);
    unfilled_bytes_ -= pages * sizeof(Page);
    const std::uint64_t done = filled_pages_ += pages;
    const bool worth_reporting =
        done * progress_reports / spec_.pages != (done - pages) * progress_reports / spec_.pages;
    if (worth_reporting && !abandoned_) {
        abandoned_ = spec_.progress(spec_.progress_context, done, spec_.pages) == 0;
    }
}

}  // namespace adit::cpu
