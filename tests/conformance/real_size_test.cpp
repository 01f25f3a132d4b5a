// Datasets of gigabytes. A CPU device skips what it cannot build in time, unless it hashes while it builds.
#include "conformance/fixture.hpp"

#include "pow/hex.hpp"
#include "pow/target.hpp"
#include "unit/pow/vectors.hpp"

#include <algorithm>

namespace adit::conformance {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t items_per_gib = (1U << 30) / ADIT_ITEM_BYTES;

class RealSizeTest : public PluginTest {
protected:
    /// Marks the test as skipped if the dataset is too large or too slow for this device.
    static bool is_usable(const Dataset& dataset) {
        if (dataset.status == ADIT_OUT_OF_MEMORY) {
            skip(dataset.message.text);
        } else if (dataset.status == ADIT_CANCELLED) {
            skip(too_slow);
        } else {
            EXPECT_EQ(dataset.status, ADIT_OK) << dataset.message.text;
        }
        return dataset.status == ADIT_OK;
    }

    static bool becomes_whole(Dataset& dataset) {
        if (!is_usable(dataset)) {
            return false;
        }
        const bool whole = dataset.wait_until_built();
        if (!whole) {
            skip(too_slow);
        }
        return whole;
    }

    /// Checks both ends, the places where a 32-bit offset would wrap, and hashes that read all over.
    void expect_no_offset_wraps(const Dataset& dataset) {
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

    void expect_epoch_right(std::uint32_t number) {
        const auto dataset = prepare(shape_of({.number = number, .seed_count = number}), within(30s));
        if (is_usable(*dataset)) {
            expect_no_offset_wraps(*dataset);
        }
    }

    void expect_known_answer(const test::HashVector& answer) {
        SCOPED_TRACE(testing::Message() << pow::name_of(answer.algorithm) << " block " << answer.block);
        const auto dataset = prepare(
            shape_of(*pow::epoch_of_block(answer.algorithm, answer.block), answer.algorithm), within(5s));
        if (is_usable(*dataset)) {
            adit_batch batch =
                batch_of(*dataset, answer.nonce, 1, pow::boundary_of(answer.result.final_hash));
            batch.height = answer.block;
            std::ranges::copy(answer.header, batch.header);
            EXPECT_EQ(search(batch).hits, (Hits{{answer.nonce, pow::to_hex(answer.result.mix_hash)}}));
        }
    }

    pow::Hash256 sha256_of(const Dataset& dataset, const test::PublishedFiles& files) {
        std::vector<pow::Hash512> piece;
        std::uint32_t next = 0;
        return test::file_sha256(files, [&] {
            const std::uint32_t count = std::min(dataset.reference.item_count() - next, items_per_gib / 64);
            piece = count > 0 ? read_items(dataset, next, count) : std::vector<pow::Hash512>{};
            next += count;
            return std::span(piece);
        });
    }

private:
    static constexpr const char* too_slow = "this CPU device would take too long to build the dataset";

    static void skip(const char* reason) { GTEST_SKIP() << reason; }
};

ADIT_CONFORMANCE_SUITE(RealSize, RealSizeTest);

TEST_P(RealSize, GivesTheKnownAnswerOfTheFirstEpoch) {
    expect_known_answer(test::known_answers().front());
}

TEST_P(RealSize, GivesTheKnownAnswerOfKawPowsFirstEpoch) {
    if (!implements(pow::Algorithm::kawpow)) {
        GTEST_SKIP() << "the plugin has no KawPow";
    }
    const std::vector<test::HashVector> answers = test::known_answers();
    expect_known_answer(*std::ranges::find(answers, pow::Algorithm::kawpow, &test::HashVector::algorithm));
}

TEST_P(RealSize, WrapsNoOffsetPast8GiB) {
    const auto dataset = prepare({.pages = pow::dataset_pages({.number = 897})}, within(5s));
    if (is_usable(*dataset)) {
        expect_no_offset_wraps(*dataset);
    }
}

ADIT_CONFORMANCE_SUITE(FullRealSize, RealSizeTest);

TEST_P(FullRealSize, GivesEveryKnownAnswer) {
    for (const test::HashVector& answer : test::known_answers()) {
        if (implements(answer.algorithm)) {
            expect_known_answer(answer);
        }
        if (IsSkipped()) {
            return;
        }
    }
}

TEST_P(FullRealSize, IsRightAtEpoch384JustBelow4GiB) {
    expect_epoch_right(384);
}

TEST_P(FullRealSize, IsRightAtEpoch385JustPast4GiB) {
    expect_epoch_right(385);
}

TEST_P(FullRealSize, IsRightAtEpoch897JustPast8GiB) {
    expect_epoch_right(897);
}

// Few parents let a CPU device finish, so that stored items are checked and not only computed ones.
TEST_P(FullRealSize, WrapsNoOffsetOfAWholeDatasetPast4GiB) {
    const auto dataset = prepare({.pages = 9 * (items_per_gib / 4) + 1}, within(10min));
    if (becomes_whole(*dataset)) {
        expect_no_offset_wraps(*dataset);
    }
}

TEST_P(FullRealSize, WrapsNoOffsetOfAKawPowDatasetPast8GiB) {
    if (!implements(pow::Algorithm::kawpow)) {
        GTEST_SKIP() << "the plugin has no KawPow";
    }
    const auto dataset =
        prepare({.pages = 17 * (items_per_gib / 4) + 1, .algorithm = pow::Algorithm::kawpow}, within(30s));
    if (is_usable(*dataset)) {
        expect_no_offset_wraps(*dataset);
    }
}

TEST_P(FullRealSize, BuildsThePublishedFiles) {
    if (!test::have_public_vectors()) {
        GTEST_SKIP() << "ADIT_VECTORS is not set";
    }
    for (const test::PublishedFiles& files : test::published_files()) {
        const auto dataset = prepare(shape_of(files.epoch), within(15min));
        if (!becomes_whole(*dataset)) {
            return;
        }
        EXPECT_EQ(pow::to_hex(sha256_of(*dataset, files)), pow::to_hex(files.dataset_sha256))
            << "epoch " << files.epoch.number;
    }
}

}  // namespace
}  // namespace adit::conformance
