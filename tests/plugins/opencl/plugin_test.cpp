// The real plugin on PoCL.
#include <gtest/gtest.h>

#include <cstdlib>

#include "conformance/shipped.hpp"
#include "plugins/common/plugin_host.hpp"

namespace adit::opencl {
namespace {

namespace fs = std::filesystem;
using test::contains;

constexpr std::uint32_t pages_in_a_buffer = (256 << 20) / 128;

// Drivers read these once in a process. A limit of 1 GiB allows 256 MiB in a buffer.
class OnlyPocl : public testing::Environment {
    void SetUp() override {
        setenv("OCL_ICD_VENDORS", "pocl.icd", 1);
        setenv("POCL_MEMORY_LIMIT", "1", 1);
        setenv("POCL_DEVICES", "pthread pthread", 1);
    }
};

// NOLINTNEXTLINE(clang-diagnostic-unused-variable): registering it is the point
const testing::Environment* const only_pocl = testing::AddGlobalTestEnvironment(new OnlyPocl);

// Enough for open(), and far quicker to compile than the real kernels.
constexpr std::string_view empty_kernels = R"(
    __kernel void adit_build_dataset_v2() {}
    __kernel void adit_ethash_search_v2() {}
    __kernel void adit_ethash_search_split_v2() {}
)";

class OpenCl : public testing::Test {
protected:
    void SetUp() override {
        if (host.enumerate() != ADIT_OK) {
            GTEST_SKIP() << "PoCL is not installed: " << host.message();
        }
    }

    adit_status open(std::string_view source, const char* exchange = "local") {
        const fs::path file = host.cache.write("own.cl", source);
        return host.open(host.devices.at(0).id, {{"kernel_file", file.c_str()}, {"lane_exchange", exchange}});
    }

    bool opens_from_cache(std::string_view source) {
        EXPECT_EQ(open(source), ADIT_OK) << host.message();
        return contains(host.log, "in the cache");
    }

    test::PluginHost host{ADIT_OPENCL_PLUGIN};
};

TEST_F(OpenCl, TellsTwinDevicesApart) {
    ASSERT_EQ(host.devices.size(), 2U);
    EXPECT_STRNE(host.devices[0].id, host.devices[1].id);
    EXPECT_EQ(host.devices[1].kind, ADIT_DEVICE_CPU);
    EXPECT_EQ(host.open(host.devices[1].id, {{"kernel_file", host.cache.write("k", empty_kernels).c_str()}}),
              ADIT_OK);
}

TEST_F(OpenCl, CompilesEachSourceOnceAndAgainIfTheCacheIsDamaged) {
    EXPECT_FALSE(opens_from_cache(empty_kernels));
    EXPECT_TRUE(opens_from_cache(empty_kernels));

    const fs::path entry = *fs::directory_iterator(host.cache.path() / "programs");
    fs::resize_file(entry, fs::file_size(entry) - 100);
    EXPECT_FALSE(opens_from_cache(empty_kernels));
    EXPECT_TRUE(opens_from_cache(empty_kernels));

    EXPECT_FALSE(opens_from_cache(std::string(empty_kernels) + "// changed"));
}

TEST_F(OpenCl, OpensWithoutAUsableCache) {
    host.cache.write("programs", "a file in the folder's place");
    EXPECT_FALSE(opens_from_cache(empty_kernels));
    EXPECT_FALSE(opens_from_cache(empty_kernels));
}

TEST_F(OpenCl, PassesOnTheCompilersErrorInAKernelFile) {
    EXPECT_EQ(open("__kernel void broken() { no_such_name = 1; }"), ADIT_INVALID_ARGUMENT);
    EXPECT_PRED2(contains, host.message(), "no_such_name");
}

TEST_F(OpenCl, FallsBackIfAFastExchangeDoesNotCompile) {
    const std::string source = "#ifdef ADIT_AMDGCN\n#error no builtins\n#endif" + std::string(empty_kernels);
    ASSERT_EQ(open(source, "amdgcn"), ADIT_OK) << host.message();
    EXPECT_PRED2(contains, host.log, "no builtins");
    EXPECT_PRED2(contains, host.log, "uses the local lane exchange");
}

TEST_F(OpenCl, KeepsAFastExchangeOnlyIfEveryThreadFindsItRight) {
    const auto with_right_threads = [](const std::string& count) {
        return std::string(empty_kernels) + "__kernel void adit_check_lanes(__global uint* right) {" +
               "if (get_local_id(0) < " + count + ") atomic_inc(right); }";
    };
    ASSERT_EQ(open(with_right_threads("128"), "amdgcn"), ADIT_OK) << host.message();
    EXPECT_PRED2(contains, host.log, "uses the amdgcn lane exchange");
    ASSERT_EQ(open(with_right_threads("127"), "amdgcn"), ADIT_OK) << host.message();
    EXPECT_PRED2(contains, host.log, "uses the local lane exchange");
}

// The reference is what the conformance suite holds an unsplit dataset to.
TEST(OpenClLimit, SplitsADatasetPastItWithTheSameResults) {
    check::on_first_device("opencl", [](check::Session& session) {
        ASSERT_EQ(session.info.memory_bytes, 1U << 30) << "PoCL has not taken its limit";
        constexpr std::uint32_t pages = pages_in_a_buffer + 1;
        const check::Dataset& dataset = session.build({.pages = pages});
        for (const std::uint32_t first : {0U, pages - 50, 2 * pages - 100}) {
            session.expect_items(dataset, first, 100);
        }
        session.expect_search(dataset, check::batch_of(dataset, 0, 200));

        EXPECT_EQ(session.prepare({.pages = 3 * pages_in_a_buffer}).status, ADIT_OUT_OF_MEMORY)
            << "the first one's memory was not counted";
    });
}

}  // namespace
}  // namespace adit::opencl
