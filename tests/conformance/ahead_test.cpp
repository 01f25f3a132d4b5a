// The extension that builds a dataset between batches.
#include "conformance/fixture.hpp"

namespace adit::conformance {
namespace {

class AheadTest : public PluginTest {
protected:
    void SetUp() override {
        PluginTest::SetUp();
        ahead_ = static_cast<const adit_ahead_extension*>(plugin->extension(ADIT_EXTENSION_AHEAD));
        if (!IsSkipped() && ahead_ == nullptr) {
            GTEST_SKIP() << "the plugin does not build ahead";
        }
    }

    std::unique_ptr<Dataset> begin(const Shape& shape, BuildRule rule = {}) {
        return std::make_unique<Dataset>(*plugin, device, shape, std::move(rule), ahead_->begin);
    }

    adit_status advance(const Dataset& dataset) { return ahead_->advance(device, dataset.handle, &message); }

private:
    const adit_ahead_extension* ahead_ = nullptr;
};

ADIT_CONFORMANCE_SUITE(Ahead, AheadTest);

TEST_P(Ahead, BuildsTheNextDatasetWhileBatchesArePending) {
    const auto current = build();
    const auto next = begin({.light_cache_items = 4099, .pages = 20011, .parents = 64, .seed = {1}});
    ASSERT_EQ(next->status, ADIT_OK) << next->message.text;
    for (std::uint64_t nonce = 0; !next->is_built(); nonce += 20) {
        const adit_batch batch = batch_of(*current, nonce, 20);
        submit(batch);
        const adit_status status = advance(*next);
        expect_complete(*current, batch, collect());
        ASSERT_EQ(status, ADIT_OK) << message.text;
    }
    expect_items(*next, 0, next->reference.item_count());
    expect_search(*next, batch_of(*next, 0, 100));
}

TEST_P(Ahead, ReleasesAnUnfinishedDatasetWhileABatchIsPending) {
    const auto current = build();
    auto next = begin({.pages = 1U << 20, .parents = 512});
    ASSERT_EQ(next->status, ADIT_OK) << next->message.text;
    const adit_batch batch = batch_of(*current, 0, 100);
    submit(batch);
    EXPECT_EQ(advance(*next), ADIT_OK) << message.text;
    next.reset();
    expect_complete(*current, batch, collect());
    expect_device_works();
}

TEST_P(Ahead, LeavesHalfOfTheMemoryFree) {
    const std::uint64_t pages = info.memory_bytes / (2 * ADIT_ITEM_BYTES) * 6 / 10;
    if (pages > INT32_MAX) {
        GTEST_SKIP() << "the largest dataset leaves half of this device free";
    }
    EXPECT_EQ(begin({.pages = static_cast<std::uint32_t>(pages)})->status, ADIT_OUT_OF_MEMORY);
    expect_device_works();
}

}  // namespace
}  // namespace adit::conformance
