// The PTX that the plugin hands to the driver for a ProgPoW period.
#include <gtest/gtest.h>

#include "common/progpow/compiler.hpp"
#include "plugins/common/plugin_host.hpp"
#include "plugins/common/progpow_variants.hpp"
#include "plugins/cuda/stand_in_cuda.hpp"
#include "support/process.hpp"

namespace adit::stand_in {
namespace {

using test::contains;

class CudaKawPow : public testing::Test {
protected:
    void TearDown() override {
        host.close();
        EXPECT_EQ(rig().live_objects, 0);
    }

    /// What the driver is given to load for one batch.
    std::string ptx_for(int capability, int driver_version) {
        host.close();
        rig() = {.cards = {cuda_card("Card", 1, capability)}, .driver_version = driver_version};
        EXPECT_EQ(host.open("0000:1a:00.0"), ADIT_OK) << host.message();
        std::string ptx;
        rig().on_load = [&](const char* image) {
            ptx = image;
            return refuses_specific && contains(ptx, ".target sm_90a") ? invalid_image : 0;
        };
        EXPECT_EQ(host.search_kawpow(test::height_with_every_operation), ADIT_OK) << host.message();
        rig().on_load = nullptr;
        return ptx;
    }

    void expect_assembles(const std::string& ptx) {
        const test::Outcome outcome = test::run(
            {.arguments = {"-arch", ADIT_PTXAS_ARCHITECTURE, "--warn-on-spills", "--warning-as-error", "-o",
                           host.cache.path() / "cubin", host.cache.write("kawpow.ptx", ptx)},
             .program = ADIT_PTXAS},
            std::chrono::minutes(4));
        EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    }

    test::PluginHost host{ADIT_CUDA_PLUGIN};
    bool refuses_specific = false;
};

// The assembler checks PTX against its own target, whatever card it assembles for.
TEST_F(CudaKawPow, GivesTheOldCardsPtxThatAssembles) {
    if (std::string_view(host.plugin.architectures[0]) != "sm_30" || !std::filesystem::exists(ADIT_PTXAS)) {
        GTEST_SKIP() << "it needs clang-19 and ptxas";
    }
    for (const auto& [capability, target] : {std::pair(30, "sm_30"), std::pair(61, "sm_35")}) {
        const std::string ptx = ptx_for(capability, 11040);
        EXPECT_TRUE(contains(ptx, std::string("\n.version 6.0\n.target ") + target + '\n'));
        expect_assembles(ptx);
    }
}

TEST_F(CudaKawPow, FillsInTheParametersOfAnotherVariant) {
    const std::string skeleton = ADIT_SKELETON_FOLDER "/progpow_35.ptx";
    if (!std::filesystem::exists(skeleton) || !std::filesystem::exists(ADIT_PTXAS)) {
        GTEST_SKIP() << "it needs clang-19 and ptxas";
    }
    const std::string open = test::read_file(skeleton);
    EXPECT_TRUE(contains(open, "ADIT_PROGPOW_REGISTERS;") && contains(open, "ADIT_PROGPOW_TAG_14;"));
    const std::string ptx =
        gpu::progpow::complete_ptx(open, gpu::progpow::program_of(test::made_up_parameters, 1));
    EXPECT_FALSE(contains(ptx, "ADIT_"));
    expect_assembles(ptx);
}

TEST_F(CudaKawPow, UsesWideBlocksOnlyOnHopperAndOnlyIfTheDriverTakesThem) {
    const auto block_threads = [&](int capability) {
        const std::string ptx = ptx_for(capability, 13000);
        const unsigned threads = rig().launches.back().block_threads;
        EXPECT_TRUE(contains(ptx, ".maxntid " + std::to_string(threads) + ","));
        return threads;
    };
    const unsigned usual = block_threads(86);
    EXPECT_EQ(block_threads(120), usual);
    EXPECT_GT(block_threads(90), usual);
    refuses_specific = true;
    EXPECT_EQ(block_threads(90), usual);
}

}  // namespace
}  // namespace adit::stand_in
