#include "conformance/fixture.hpp"

#include "pow/hex.hpp"
#include "pow/target.hpp"

#include <algorithm>
#include <thread>

namespace adit::conformance {
namespace {

class SearchTest : public PluginTest {
protected:
    void expect_search_in(std::uint64_t generation, const Dataset& dataset) {
        adit_batch batch = batch_of(dataset, generation, 200);
        batch.generation = generation;
        expect_search(dataset, batch);
    }
};

ADIT_CONFORMANCE_SUITE(Search, SearchTest);

// The inputs and the mix hash are those of go-ethereum's TestHashimoto.
TEST_P(Search, GivesThePublishedHashOfATinyDataset) {
    const auto dataset = build({.light_cache_items = 16, .pages = 256, .parents = 256});
    adit_batch batch = batch_of(*dataset, 0, 1);
    std::ranges::copy(*pow::parse_hash("c9149cc0386e689d789a1c2f3d5d169a61a6218ed30e74414dc736e442ef3d1f"),
                      batch.header);
    EXPECT_EQ(search(batch).hits,
              (Hits{{0, "e4073cffaef931d37117cefd9afd27ea0f1cad6a981dd2605c4a1ac97c519800"}}));
}

TEST_P(Search, FindsExactlyTheExpectedHits) {
    const auto dataset = build();
    const adit_batch batch = batch_of(*dataset, 0x0123456789abcdef, 20000, every_hash / 200);
    const Outcome outcome = search(batch);
    EXPECT_GT(outcome.hits.size(), 50U);
    expect_complete(*dataset, batch, outcome);
}

TEST_P(Search, ComparesAllOfTheBoundaryAndIncludesIt) {
    const auto dataset = build();
    adit_batch batch = batch_of(*dataset, 77, 1);
    batch.boundary = pow::boundary_of(dataset->reference.hash(batch, 77).final_hash);
    EXPECT_EQ(search(batch).hits.size(), 1U);
    --batch.boundary;
    EXPECT_EQ(search(batch).hits.size(), 0U);
}

TEST_P(Search, ReducesPageIndicesForAwkwardSizes) {
    for (const std::uint32_t pages : {1, 2, 3, 7, 64, 255, 641}) {
        const auto dataset = build({.pages = pages});
        expect_search(*dataset, batch_of(*dataset, pages, 33));
    }
}

TEST_P(Search, HashesEachNonceOfAnyCountOnce) {
    const auto dataset = build();
    for (const std::uint32_t count : {1, 2, 7, 9, 31, 33, 63, 65, 127, 129, 255, 256}) {
        expect_search(*dataset, batch_of(*dataset, 5, count));
    }
}

TEST_P(Search, HashesCountsAroundItsBatchUnit) {
    const auto dataset = build();
    for (const std::uint32_t count : {std::max(limits.batch_unit - 1, 1U), limits.batch_unit + 1}) {
        expect_search(*dataset, batch_of(*dataset, 3, count, every_hash / (count / 100 + 1)));
        const Outcome all = search(batch_of(*dataset, 3, count));
        EXPECT_EQ(all.hits.size() + all.overflow, count);
    }
}

TEST_P(Search, HandlesTheEdgesOfTheNonce) {
    constexpr std::uint32_t count = 150;
    const auto dataset = build();
    for (const std::uint64_t first : {0UL, (1UL << 32) - 75, (1UL << 63) - 75, UINT64_MAX - (count - 1)}) {
        expect_search(*dataset, batch_of(*dataset, first, count));
    }
    expect_search(*dataset, batch_of(*dataset, UINT64_MAX, 1));
}

TEST_P(Search, CountsTheHitsThatDoNotFit) {
    const auto dataset = build();
    for (const std::uint32_t surplus : {1, 700}) {
        const adit_batch batch = batch_of(*dataset, 0, ADIT_MAX_HITS + surplus);
        const Outcome outcome = search(batch);
        EXPECT_EQ(outcome.status, ADIT_OK);
        EXPECT_EQ(outcome.hashes, batch.count);
        EXPECT_EQ(outcome.hits.size(), ADIT_MAX_HITS);
        EXPECT_EQ(outcome.overflow, surplus);
        expect_true_hits(*dataset, batch, outcome.hits);
    }
    expect_search(*dataset, batch_of(*dataset, 0, 10));
}

TEST_P(Search, ReturnsAFullQueueInOrder) {
    const std::array datasets{build(), build({.pages = 131, .seed = {1}})};
    const std::uint32_t total = 3 * limits.queue_depth + 1;
    const auto dataset_of = [&](std::uint32_t i) -> const Dataset& { return *datasets.at(i % 2); };
    // Later batches are shorter, so that they tend to end first.
    const auto batch = [&](std::uint32_t i) { return batch_of(dataset_of(i), i * 1000, 250 / (i + 1) + 1); };
    std::uint32_t submitted = 0;
    for (std::uint32_t collected = 0; collected < total; ++collected) {
        for (; submitted < std::min(total, collected + limits.queue_depth); ++submitted) {
            submit(batch(submitted));
        }
        expect_complete(dataset_of(collected), batch(collected), collect());
    }
}

ADIT_CONFORMANCE_SUITE(Cancel, SearchTest);

TEST_P(Cancel, EndsABatchThatIsSubmittedAfterIt) {
    const auto dataset = build();
    plugin->cancel(device, 5);
    const adit_batch batch = endless_batch(*dataset, 4);
    expect_cut_short(*dataset, batch, search(batch));
    expect_search_in(5, *dataset);
}

TEST_P(Cancel, EndsEveryPendingBatchFromAnotherThread) {
    const auto dataset = build();
    for (std::uint32_t generation = 0; generation < limits.queue_depth; ++generation) {
        submit(endless_batch(*dataset, generation));
    }
    const std::jthread canceller([this] {
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
        plugin->cancel(device, limits.queue_depth);
    });
    for (std::uint32_t generation = 0; generation < limits.queue_depth; ++generation) {
        expect_cut_short(*dataset, endless_batch(*dataset, generation), collect());
    }
    expect_search_in(limits.queue_depth, *dataset);
}

TEST_P(Cancel, SparesAPendingBatchOfItsOwnGeneration) {
    const auto dataset = build();
    adit_batch batch = batch_of(*dataset, 0, 5000, every_hash / 100);
    batch.generation = 3;
    submit(batch);
    plugin->cancel(device, 3);
    expect_complete(*dataset, batch, collect());
}

TEST_P(Cancel, IsNotUndoneByALowerGeneration) {
    const auto dataset = build();
    plugin->cancel(device, 7);
    plugin->cancel(device, 2);
    const adit_batch batch = endless_batch(*dataset, 6);
    expect_cut_short(*dataset, batch, search(batch));
    expect_search_in(7, *dataset);
}

TEST_P(Cancel, ComparesAllOfTheGeneration) {
    const auto dataset = build();
    plugin->cancel(device, 9);
    expect_search_in(1UL << 32, *dataset);
    plugin->cancel(device, 1UL << 32);
    const adit_batch batch = endless_batch(*dataset, 10);
    expect_cut_short(*dataset, batch, search(batch));
}

}  // namespace
}  // namespace adit::conformance
