#include "worker/partial_check.hpp"

#include "algorithms/algorithm.hpp"
#include "algorithms/target.hpp"

#include <algorithm>
#include <iterator>

namespace adit::worker {
namespace {

constexpr std::uint32_t items_at_the_end = 4;
constexpr std::uint64_t least_hits = 4;
// One more is needed, since the highest hash lies beyond the boundary.
constexpr std::uint64_t least_hashes = least_hits + 1;
constexpr std::uint64_t most_hashes = ADIT_MAX_HITS;

bool is_same(const adit_hit& one, const adit_hit& other) {
    return one.nonce == other.nonce && std::ranges::equal(one.mix_hash, other.mix_hash);
}

const adit_hit* find_hit(const BatchResult& result, std::uint64_t nonce) {
    const auto found = std::ranges::find(result.hits, nonce, &adit_hit::nonce);
    return found == result.hits.end() ? nullptr : &*found;
}

bool repeats_a_hit(const BatchResult& result) {
    return std::ranges::adjacent_find(result.hits, {}, &adit_hit::nonce) != result.hits.end();
}

}  // namespace

bool BatchResult::operator==(const BatchResult& other) const {
    return hashes == other.hashes && abandoned == other.abandoned &&
           std::ranges::equal(hits, other.hits, is_same);
}

PartialCheck::PartialCheck(const Prepare& request, std::uint32_t held_pages)
    : known_(request.known),
      function_(*algorithms::find_hash_function(request.algorithm)),
      held_pages_(held_pages),
      dataset_(request.light_dataset()) {
    table_ = function_.table_of(dataset_);
    dataset_.first_items = table_;

    const std::uint32_t held_items = 2 * held_pages;
    std::ranges::copy_if(known_.items, std::back_inserter(items_),
                         [&](const KnownItem& item) { return item.index < held_items; });
    for (std::uint32_t index = held_items - std::min(held_items, items_at_the_end); index < held_items;
         ++index) {
        items_.push_back({index, function_.item(dataset_, index)});
    }
    choose_batch();
}

void PartialCheck::choose_batch() {
    // A kind of hash is not looked for if the longest batch would probably have none. With that few survivors
    // a device takes its missing pages from elsewhere, and so finishes every hash.
    const double survival = function_.survival(1 - static_cast<double>(held_pages_) / dataset_.pages);
    const std::uint64_t wanted_survivors = survival * most_hashes >= 1 ? least_hashes : 0;
    const std::uint64_t wanted_others = (1 - survival) * most_hashes >= 1 ? 1 : 0;

    nonces_ = {known_.nonces.first, 0};
    std::uint64_t others = 0;
    std::uint64_t highest = 0;
    while (nonces_.count < most_hashes && (nonces_.count < least_hashes || others < wanted_others ||
                                           nonces_.count - others < wanted_survivors)) {
        const Hash& hash = reference(nonces_.first + nonces_.count++);
        others += hash.needs_missing_page ? 1 : 0;
        highest = std::max(highest, hash.top);
    }
    boundary_ = highest - 1;
}

const PartialCheck::Hash& PartialCheck::reference(std::uint64_t nonce) {
    const auto [entry, is_new] = hashes_.try_emplace(nonce);
    if (is_new) {
        const auto [result, pages] =
            function_.trace(dataset_, {known_.header, known_.height, nonce, known_.long_header});
        entry->second = {result.mix_hash, algorithms::boundary_of(result.final_hash), pages > held_pages_};
    }
    return entry->second;
}

bool PartialCheck::accepts(const BatchResult& result) const {
    std::uint64_t right_hits = 0;
    std::uint64_t least_finished = 0;
    std::uint64_t most_finished = 0;
    for (std::uint64_t i = 0; i < nonces_.count; ++i) {
        const Hash& hash = hashes_.at(nonces_.first + i);
        const adit_hit* hit = find_hit(result, nonces_.first + i);
        if (hash.top > boundary_) {
            least_finished += hash.needs_missing_page ? 0 : 1;
            ++most_finished;
        } else if (hit != nullptr && std::ranges::equal(hit->mix_hash, hash.mix_hash)) {
            ++right_hits;
        } else if (!hash.needs_missing_page) {
            return false;
        }
    }
    return right_hits == result.hits.size() && right_hits >= least_hits &&
           result.hashes >= right_hits + least_finished && result.hashes <= right_hits + most_finished &&
           result.hashes + result.abandoned == nonces_.count;
}

bool PartialCheck::agree(const BatchResult& one, const BatchResult& other, std::uint64_t boundary) {
    return one.hashes + one.abandoned == other.hashes + other.abandoned &&
           explains_extra_hits(one, other, boundary) && explains_extra_hits(other, one, boundary);
}

bool PartialCheck::explains_extra_hits(const BatchResult& one, const BatchResult& other,
                                       std::uint64_t boundary) {
    return !repeats_a_hit(one) && std::ranges::all_of(one.hits, [&](const adit_hit& hit) {
        if (const adit_hit* twin = find_hit(other, hit.nonce)) {
            return is_same(hit, *twin);
        }
        const Hash& hash = reference(hit.nonce);
        return other.abandoned > 0 && hash.needs_missing_page && hash.top <= boundary &&
               std::ranges::equal(hit.mix_hash, hash.mix_hash);
    });
}

}  // namespace adit::worker
