// A plugin may compile code for each period, so the default tests keep to few, most of them to height 0.
#include "conformance/fixture.hpp"

#include <random>
#include <thread>

namespace adit::conformance {
namespace {

Shape kawpow_shape(std::uint32_t pages = 257, std::uint32_t parents = 16) {
    return {.pages = pages, .parents = parents, .algorithm = pow::Algorithm::kawpow};
}

adit_batch batch_at(std::uint64_t height, const Dataset& dataset) {
    adit_batch batch = batch_of(dataset, height << 20, 40);
    batch.height = height;
    return batch;
}

class KawPowTest : public PluginTest {
protected:
    void SetUp() override {
        PluginTest::SetUp();
        if (!IsSkipped() && !implements(pow::Algorithm::kawpow)) {
            GTEST_SKIP() << "the plugin has no KawPow";
        }
    }

    void expect_random_periods(int count, std::uint32_t seed) {
        const auto dataset = build(kawpow_shape(257, 512));
        std::mt19937 random(seed);
        for (int i = 0; i < count && !HasFailure(); ++i) {
            const std::uint64_t height = random() % 15'000'000;
            SCOPED_TRACE(testing::Message() << "height " << height);
            expect_search(*dataset, batch_at(height, *dataset));
        }
    }
};

ADIT_CONFORMANCE_SUITE(KawPow, KawPowTest);

TEST_P(KawPow, AgreesWithTheReferenceOnAFewRandomPeriods) {
    expect_random_periods(2, 1);
}

TEST_P(KawPow, FollowsTheHeightForwardBackAndAcrossAJumpWithBatchesPending) {
    constexpr std::array<std::uint64_t, 7> heights{0, 2, 3, 1, 5, 4'700'001, 4};
    const auto dataset = build(kawpow_shape());
    std::size_t submitted = 0;
    for (std::size_t collected = 0; collected < heights.size(); ++collected) {
        for (; submitted < std::min(heights.size(), collected + limits.queue_depth); ++submitted) {
            submit(batch_at(heights.at(submitted), *dataset));
        }
        SCOPED_TRACE(testing::Message() << "height " << heights.at(collected));
        expect_complete(*dataset, batch_at(heights.at(collected), *dataset), collect());
    }
}

TEST_P(KawPow, ReadsWholeRowsOfOddAndEvenPageCounts) {
    for (const std::uint32_t pages : {128, 129, 130, 131, 512, 4099}) {
        expect_device_works(kawpow_shape(pages));
    }
}

TEST_P(KawPow, RefusesADatasetSmallerThanItsTable) {
    EXPECT_EQ(prepare(kawpow_shape(127))->status, ADIT_INVALID_ARGUMENT);
}

TEST_P(KawPow, FindsExactlyTheExpectedHitsForAnyCountAndNonce) {
    const auto dataset = build(kawpow_shape());
    for (const std::uint32_t count : {1, 15, 17, 129}) {
        expect_search(*dataset, batch_of(*dataset, (1UL << 32) - count / 2, count));
    }
    expect_search(*dataset, batch_of(*dataset, UINT64_MAX - 2999, 3000, every_hash / 50));

    const adit_batch batch = batch_of(*dataset, 0, ADIT_MAX_HITS + 9);
    const Outcome outcome = search(batch);
    EXPECT_EQ(outcome.hits.size(), ADIT_MAX_HITS);
    EXPECT_EQ(outcome.overflow, 9U);
    expect_true_hits(*dataset, batch, outcome.hits);
}

TEST_P(KawPow, IsCancelledDuringABatch) {
    const auto dataset = build(kawpow_shape());
    const adit_batch batch = endless_batch(*dataset, 0);
    submit(batch);
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    plugin->cancel(device, 1);
    expect_cut_short(*dataset, batch, collect());
}

TEST_P(KawPow, SharesADeviceWithEthash) {
    const std::array datasets{build(kawpow_shape()), build()};
    for (const std::size_t turn : {0, 1, 0}) {
        expect_search(*datasets.at(turn), batch_at(0, *datasets.at(turn)));
    }
}

TEST_P(KawPow, GivesTheSameResultsInASplitDataset) {
    if (find_option("dataset_chunks") == nullptr) {
        GTEST_SKIP() << "the plugin does not split datasets";
    }
    ASSERT_EQ(reopen({{"dataset_chunks", "3"}}), ADIT_OK) << message.text;
    // In the first, the table spans chunks. In the second, an even split would cut a row in two.
    for (const std::uint32_t pages : {131, 1029}) {
        expect_device_works(kawpow_shape(pages));
    }
}

ADIT_CONFORMANCE_SUITE(FullKawPow, KawPowTest);

TEST_P(FullKawPow, AgreesWithTheReferenceOnFiftyRandomPeriods) {
    expect_random_periods(50, 2);
}

}  // namespace
}  // namespace adit::conformance
