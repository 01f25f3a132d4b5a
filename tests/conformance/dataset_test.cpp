#include "conformance/fixture.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

namespace adit::conformance {
namespace {

int count_numbers(const std::string& text) {
    std::istringstream words(text);
    return static_cast<int>(std::count_if(
        std::istream_iterator<std::string>(words), {},
        [](const auto& word) { return word.find_first_of("0123456789") != std::string::npos; }));
}

ADIT_CONFORMANCE_SUITE(Datasets, PluginTest);

TEST_P(Datasets, EqualTheReferenceAtEverySizeUpToPastTwoBlocks) {
    constexpr std::array light_cache_sizes{1U, 2U, 3U, 17U, 64U, 127U, 255U};
    for (std::uint32_t pages = 1; pages <= 260 && !HasFailure(); ++pages) {
        const auto dataset = build({light_cache_sizes[pages % light_cache_sizes.size()], pages});
        expect_items(*dataset, 0, 2 * pages);
    }
}

TEST_P(Datasets, EqualTheReferenceForAnyParentCount) {
    for (const std::uint32_t parents : {48, 256, 512}) {
        expect_device_works({.light_cache_items = 1021, .pages = 67, .parents = parents});
    }
}

TEST_P(Datasets, EqualTheReferenceWhenBuiltInManySteps) {
    expect_device_works({.light_cache_items = 4099, .pages = 20011});
}

TEST_P(Datasets, AreReadFromAnyItem) {
    const auto dataset = build();
    expect_items(*dataset, 0, 1);
    expect_items(*dataset, 3, 130);
    expect_items(*dataset, dataset->reference.item_count() - 1, 1);
}

TEST_P(Datasets, RefuseReadsPastTheirEnd) {
    const auto dataset = build();
    const std::uint32_t end = dataset->reference.item_count();
    std::array<std::uint8_t, 2 * ADIT_ITEM_BYTES> buffer{};
    for (const std::uint32_t first : {end - 1, end, UINT32_MAX}) {
        EXPECT_EQ(plugin->read_items(device, dataset->handle, first, 2, buffer.data(), &message),
                  ADIT_INVALID_ARGUMENT)
            << "from item " << first;
    }
    expect_items(*dataset, end - 2, 2);
}

TEST_P(Datasets, OfAnUnknownAlgorithmAreUnsupported) {
    const Reference reference({});
    adit_dataset_spec spec = reference.spec();
    spec.algorithm = "no-such-hash";
    spec.progress = [](void*, std::uint64_t, std::uint64_t) { return 1; };
    adit_dataset* dataset = nullptr;
    EXPECT_EQ(plugin->prepare(device, &spec, &dataset, &message), ADIT_UNSUPPORTED);
}

TEST_P(Datasets, ExistSideBySide) {
    auto older = build({.light_cache_items = 31, .pages = 101});
    const auto newer = build({.light_cache_items = 37, .pages = 211, .seed = {1}});
    for (const Dataset* dataset : {older.get(), newer.get(), older.get()}) {
        expect_items(*dataset, 0, dataset->reference.item_count());
        expect_search(*dataset, batch_of(*dataset, 0, 40));
    }
    older.reset();
    expect_search(*newer, batch_of(*newer, 40, 40));
}

TEST_P(Datasets, CanBeAbandonedThroughProgress) {
    for (const int allowed_calls : {0, 1}) {
        SCOPED_TRACE(testing::Message() << "refused after " << allowed_calls << " calls");
        const auto dataset = prepare({.pages = 1U << 20}, [calls = 0, allowed_calls](auto, auto) mutable {
            return calls++ < allowed_calls;
        });
        dataset->wait_until_built();
        // A plugin that had already finished, or had returned early, still owes right results.
        if (dataset->status != ADIT_CANCELLED) {
            expect_items(*dataset, dataset->reference.item_count() - 8, 8);
            expect_search(*dataset, batch_of(*dataset, 0, 8));
        }
    }
    expect_device_works();
}

TEST_P(Datasets, ThatDoNotFitNameBothSizesAndLeaveTheDeviceUsable) {
    constexpr std::uint32_t most_pages = INT32_MAX;
    if (info.memory_bytes / (2 * ADIT_ITEM_BYTES) >= most_pages) {
        GTEST_SKIP() << "the largest dataset fits this device";
    }
    const auto held = build();
    const auto too_large = prepare({.pages = most_pages});
    EXPECT_EQ(too_large->status, ADIT_OUT_OF_MEMORY);
    EXPECT_GE(count_numbers(too_large->message.text), 2) << too_large->message.text;
    expect_search(*held, batch_of(*held, 0, 40));
    expect_device_works();
}

}  // namespace
}  // namespace adit::conformance
