#include "check/session.hpp"

#include "algorithms/target.hpp"
#include "worker/device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <set>

namespace adit::check {
namespace {

constexpr const char* honest_count_rule = "hashes counts the distinct nonces that were hashed to the end.";

[[noreturn]] void fail_batch(const Dataset& dataset, const adit_batch& batch, const std::string& finding,
                             const char* rule = "") {
    throw Broken{
        fmt::format("{} (in a batch of {} nonces from {:#x}, at height {}, over {} pages)", finding,
                    batch.count, batch.first_nonce, batch.height, dataset.reference.item_count() / 2),
        rule};
}

/// Checks each hit, and recomputes only those that are not among the known ones.
void expect_true_hits(const Dataset& dataset, const adit_batch& batch, const Hits& hits, const Hits& known) {
    for (const auto& [nonce, mix_hash] : hits) {
        if (const auto found = known.find(nonce); found != known.end() && found->second == mix_hash) {
            continue;
        }
        const algorithms::HashResult expected = dataset.reference.hash(batch, nonce);
        if (nonce - batch.first_nonce >= batch.count) {
            fail_batch(dataset, batch, fmt::format("the hit {:#x} lies outside its batch", nonce));
        }
        if (const std::string right = to_hex(expected.mix_hash); mix_hash != right) {
            fail_batch(dataset, batch,
                       fmt::format("the mix hash of nonce {:#x} is {}, not {}", nonce, mix_hash, right));
        }
        if (algorithms::boundary_of(expected.final_hash) > batch.boundary) {
            fail_batch(dataset, batch, fmt::format("the hit {:#x} is above the boundary", nonce));
        }
    }
}

void expect_true_hints(const Dataset& dataset, const adit_batch& batch, const Outcome& outcome) {
    for (const adit_hint& hint : outcome.hints) {
        if (!outcome.hits.contains(hint.nonce) ||
            std::to_array(hint.reads) != dataset.reference.reads(batch, hint.nonce)) {
            fail_batch(dataset, batch, fmt::format("the hint for nonce {:#x} is wrong", hint.nonce),
                       hints_rule);
        }
    }
}

/// In a batch in which every hash is a hit, the hits must add up to the hashes that are claimed.
void expect_honest_count(const Dataset& dataset, const adit_batch& batch, const Outcome& outcome) {
    const std::uint64_t shown = outcome.hits.size() + outcome.overflow;
    if (shown != outcome.hashes) {
        // With the result full, it is the count of further hits that is in doubt.
        fail_batch(
            dataset, batch,
            fmt::format("it claims {} hashes, each a hit, but gives {} hits and an overflow of {}",
                        outcome.hashes, outcome.hits.size(), outcome.overflow),
            outcome.hits.size() == ADIT_MAX_HITS && outcome.status == ADIT_OK ? "" : honest_count_rule);
    }
}

}  // namespace

void expect_complete(const Dataset& dataset, const adit_batch& batch, const Outcome& outcome) {
    if (outcome.status != ADIT_OK) {
        fail_batch(dataset, batch, "collect() gave ADIT_CANCELLED for a batch that no cancel() applies to");
    }
    if (outcome.hashes != batch.count) {
        fail_batch(dataset, batch, fmt::format("it claims {} hashes", outcome.hashes), honest_count_rule);
    }
    if (outcome.abandoned > 0) {
        fail_batch(dataset, batch, fmt::format("it claims to have abandoned {} nonces", outcome.abandoned),
                   honest_count_rule);
    }
    const bool all_hit = batch.boundary == every_hash;
    const Hits expected = all_hit && batch.count > ADIT_MAX_HITS ? Hits{} : dataset.reference.hits(batch);
    expect_true_hits(dataset, batch, outcome.hits, expected);
    if (all_hit) {
        expect_honest_count(dataset, batch, outcome);
    }
    const std::size_t due = all_hit ? batch.count : expected.size();
    if (outcome.hits.size() != std::min<std::size_t>(due, ADIT_MAX_HITS) ||
        outcome.hits.size() + outcome.overflow != due) {
        fail_batch(dataset, batch,
                   fmt::format("it gives {} hits and an overflow of {}, where the batch has {} hits",
                               outcome.hits.size(), outcome.overflow, due));
    }
    expect_true_hints(dataset, batch, outcome);
}

void expect_complete_but_for_missing_pages(const Dataset& dataset, const adit_batch& batch,
                                           const Outcome& outcome) {
    if (outcome.abandoned == 0 || outcome.status != ADIT_OK) {
        expect_complete(dataset, batch, outcome);
        return;
    }
    Hits expected;
    std::uint32_t survivors = 0;
    for (std::uint32_t offset = 0; offset < batch.count; ++offset) {
        const auto [result, pages] = dataset.reference.trace(batch, batch.first_nonce + offset);
        if (pages <= dataset.part.held_pages) {
            ++survivors;
            if (algorithms::boundary_of(result.final_hash) <= batch.boundary) {
                expected[batch.first_nonce + offset] = to_hex(result.mix_hash);
            }
        }
    }
    expect_true_hits(dataset, batch, outcome.hits, expected);
    if (outcome.hits != expected || outcome.overflow > 0) {
        fail_batch(dataset, batch,
                   fmt::format("its {} hits are not the {} that avoid the missing pages",
                               outcome.hits.size() + outcome.overflow, expected.size()));
    }
    if (outcome.hashes != survivors || outcome.abandoned != batch.count - survivors) {
        fail_batch(
            dataset, batch,
            fmt::format("it claims {} hashes and {} abandoned nonces, where {} avoid the missing pages",
                        outcome.hashes, outcome.abandoned, survivors),
            honest_count_rule);
    }
    expect_true_hints(dataset, batch, outcome);
}

void expect_cut_short(const Dataset& dataset, const adit_batch& batch, const Outcome& outcome) {
    if (outcome.status != ADIT_CANCELLED) {
        fail_batch(dataset, batch, "collect() gave ADIT_OK for a batch that should have been cut short");
    }
    expect_honest_count(dataset, batch, outcome);
    if (outcome.hashes >= batch.count) {
        fail_batch(dataset, batch, "a batch that was cut short ran to its end");
    }
    expect_true_hits(dataset, batch, outcome.hits, {});
}

adit_batch Session::endless_batch(const Dataset& dataset, std::uint64_t generation) const {
    adit_batch batch = batch_of(dataset, generation << 32, info.is_cpu ? 1U << 27 : 1U << 31);
    batch.generation = generation;
    return batch;
}

void Session::expect_items(const Dataset& dataset, std::uint32_t first, std::uint32_t count) {
    const std::vector<Hash512> items = read_items(dataset, first, count);
    for (std::uint32_t offset = 0; offset < count; ++offset) {
        if (items[offset] != dataset.reference.item(first + offset)) {
            const adit_dataset_spec spec = dataset.reference.spec();
            throw Broken{
                fmt::format("item {} is wrong (of {} pages, from {} light cache items and {} parents)",
                            first + offset, spec.pages, spec.light_cache_items, spec.parents)};
        }
    }
}

void Session::expect_share_ends_batch(const Dataset& dataset) {
    adit_batch with_share = endless_batch(dataset, 0);
    with_share.share_boundary = every_hash / 200;
    adit_batch without = batch_of(dataset, 0, 2000, every_hash / 20);
    without.share_boundary = 1;
    const bool both_fit = limits.queue_depth > 1;
    submit(with_share);
    if (both_fit) {
        submit(without);
    }
    expect_cut_short(dataset, with_share, collect());
    expect_complete(dataset, without, both_fit ? collect() : search(without));
}

void Session::with_each_variant(const Dataset& dataset, const std::function<void(std::uint32_t)>& check) {
    const auto& table = extension<adit_variants_extension>(ADIT_EXTENSION_VARIANTS);
    adit_variants listed{.struct_size = sizeof listed};
    call("list", table.list, device, dataset.handle, &listed);
    expect(listed.count > 0 && listed.count <= ADIT_MAX_VARIANTS,
           "it lists " + std::to_string(listed.count) + " variants");
    std::set<std::string> names;
    for (std::uint32_t index = 0; index < listed.count; ++index) {
        const std::string name = worker::text_of(listed.names[index]);
        expect(names.insert(name).second, "two variants are named \"" + name + "\"");
        call("choose", table.choose, device, dataset.handle, index);
        try {
            check(index);
        } catch (Broken& broken) {
            broken.finding = "with \"" + name + "\", " + broken.finding;
            throw;
        }
    }
}

void Session::expect_pipeline(const std::vector<adit_batch>& batches) {
    std::size_t submitted = 0;
    for (std::size_t collected = 0; collected < batches.size(); ++collected) {
        for (; submitted < std::min(batches.size(), collected + limits.queue_depth); ++submitted) {
            submit(batches[submitted]);
        }
        const adit_batch& batch = batches[collected];
        expect_complete(dataset_of(batch), batch, collect());
    }
}

void Session::expect_device_works(const Shape& shape) {
    const Dataset& dataset = build(shape);
    expect_all_items(dataset);
    expect_search(dataset, batch_of(dataset, 1000, 150));
    release(dataset);
}

void Session::expect_no_offset_wraps(const Dataset& dataset) {
    constexpr std::uint32_t items_per_gib = (1U << 30) / ADIT_ITEM_BYTES;
    constexpr std::uint32_t margin = 40;
    const std::uint32_t end = dataset.reference.item_count();
    for (const std::uint32_t middle :
         {margin, 2 * items_per_gib, 4 * items_per_gib, 8 * items_per_gib, end - margin}) {
        if (middle + margin <= end) {
            expect_items(dataset, middle - margin, 2 * margin);
        }
    }
    expect_search(dataset, batch_of(dataset, 0xfedcba9876543210, 200));
}

void Session::expect_random_periods(const algorithms::HashFunction* function, int count, std::uint32_t seed) {
    const Dataset& dataset = build({.parents = 512, .function = function});
    std::mt19937 random(seed);
    for (int i = 0; i < count; ++i) {
        adit_batch batch = batch_of(dataset, random(), 40);
        batch.height = random() % 15'000'000;
        expect_search(dataset, batch);
    }
}

void Session::expect_hash(const Dataset& dataset, const algorithms::Attempt& attempt,
                          const algorithms::HashResult& result, const std::string& finding) {
    adit_batch batch = batch_of(dataset, attempt.nonce, 1, algorithms::boundary_of(result.final_hash));
    batch.height = attempt.height;
    std::ranges::copy(attempt.header, batch.header);
    std::ranges::copy(attempt.long_header, batch.long_header);
    expect(search(batch).hits == Hits{{attempt.nonce, to_hex(result.mix_hash)}}, finding);
}

}  // namespace adit::check
