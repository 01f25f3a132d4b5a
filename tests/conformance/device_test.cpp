#include "conformance/fixture.hpp"

#include <cmath>

namespace adit::conformance {
namespace {

bool is_measured(double figure) {
    return std::isfinite(figure) && figure > 0;
}

ADIT_CONFORMANCE_SUITE(Device, PluginTest);

TEST_P(Device, DescribesItself) {
    EXPECT_GE(info.struct_size, sizeof info);
    EXPECT_STRNE(info.id, "");
    EXPECT_STRNE(info.name, "");
    EXPECT_STRNE(info.kernel, "");
    EXPECT_GT(info.compute_units, 0U);
    EXPECT_GT(info.memory_bytes, 0U);
    EXPECT_GT(limits.queue_depth, 0U);
    EXPECT_GT(limits.batch_unit, 0U);
    EXPECT_EQ(plugin->extension("adit.no-such-extension/1"), nullptr);
}

TEST_P(Device, BuildsAndSearches) {
    expect_device_works();
}

TEST_P(Device, ReopensWithNoMemoryOfEarlierCancels) {
    for (int time = 0; time < 2; ++time) {
        plugin->cancel(device, 9);
        ASSERT_EQ(reopen(), ADIT_OK) << message.text;
        expect_device_works();
    }
}

TEST_P(Device, OpensNoOtherDeviceForAnUnknownId) {
    info = {.id = "no-such-device"};
    EXPECT_NE(reopen(), ADIT_OK);
    EXPECT_STRNE(message.text, "");
}

TEST_P(Device, GivesTheSameResultsInAnyNumberOfChunks) {
    if (find_option("dataset_chunks") == nullptr) {
        GTEST_SKIP() << "the plugin does not split datasets";
    }
    for (const char* chunks : {"1", "2", "3", "4"}) {
        SCOPED_TRACE(testing::Message() << "dataset_chunks=" << chunks);
        ASSERT_EQ(reopen({{"dataset_chunks", chunks}}), ADIT_OK) << message.text;
        for (const std::uint32_t pages : {1, 5, 256, 1031}) {
            expect_device_works({.pages = pages});
        }
    }
}

TEST_P(Device, GivesTheSameResultsWithEveryInstructionSet) {
    const adit_option_info* const simd = find_option("simd");
    if (simd == nullptr) {
        GTEST_SKIP() << "the plugin has no choice of instruction set";
    }
    std::string absent;
    for (const char* const* choice = simd->choices; *choice != nullptr; ++choice) {
        SCOPED_TRACE(testing::Message() << "simd=" << *choice);
        const adit_status status = reopen({{"simd", *choice}});
        if (status == ADIT_UNSUPPORTED) {
            absent += std::string(" ") + *choice;
            continue;
        }
        ASSERT_EQ(status, ADIT_OK) << message.text;
        for (const pow::Algorithm algorithm : {pow::Algorithm::ethash, pow::Algorithm::kawpow}) {
            if (!implements(algorithm)) {
                continue;
            }
            expect_device_works({.pages = 1031, .parents = 256, .algorithm = algorithm});
            const auto unfinished = prepare({.pages = 1U << 20, .algorithm = algorithm},
                                            [](auto done, auto total) { return done <= total / 100; });
            ASSERT_EQ(unfinished->status, ADIT_OK) << unfinished->message.text;
            unfinished->wait_until_built();
            expect_search(*unfinished, batch_of(*unfinished, 0, 70));
        }
    }
    if (!absent.empty()) {
        GTEST_SKIP() << "the rest were checked, but this processor cannot run:" << absent;
    }
}

TEST_P(Device, ProbesItsLimits) {
    const auto* probe = static_cast<const adit_probe_extension*>(plugin->extension(ADIT_EXTENSION_PROBE));
    if (probe == nullptr) {
        GTEST_SKIP() << "the plugin has no probe";
    }
    constexpr std::uint64_t span = (16 << 20) + 384;
    double figure = 0;
    EXPECT_EQ(probe->random_reads(device, span, 100, &figure, &message), ADIT_INVALID_ARGUMENT);
    EXPECT_EQ(probe->random_reads(device, std::uint64_t{1} << 46, 128, &figure, &message),
              ADIT_OUT_OF_MEMORY);
    for (const std::uint32_t read_bytes : {128, 256}) {
        figure = 0;
        ASSERT_EQ(probe->random_reads(device, span, read_bytes, &figure, &message), ADIT_OK) << message.text;
        EXPECT_PRED1(is_measured, figure);
    }

    double one_thread = 0;
    double whole_device = 0;
    ASSERT_EQ(probe->integer_speed(device, &one_thread, &whole_device, &message), ADIT_OK) << message.text;
    EXPECT_PRED1(is_measured, one_thread);
    EXPECT_PRED1(is_measured, whole_device);

    double seconds = 0;
    ASSERT_EQ(probe->launch_time(device, info.compute_units + 1, &seconds, &message), ADIT_OK)
        << message.text;
    EXPECT_PRED1(is_measured, seconds);
    expect_device_works();
}

}  // namespace
}  // namespace adit::conformance
