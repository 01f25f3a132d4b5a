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
    std::string ptx_for(int capability, std::uint32_t variant = 0) {
        host.close();
        rig() = {.cards = {cuda_card("Card", 1, capability)},
                 .driver_version = capability < 50 ? 11040 : 13000};
        EXPECT_EQ(host.open("0000:1a:00.0"), ADIT_OK) << host.message();
        std::string ptx;
        rig().on_load = [&](const char* image) {
            ptx = image;
            return !refused.empty() && contains(ptx, refused) ? invalid_image : 0;
        };
        EXPECT_EQ(host.search_kawpow(test::height_with_every_operation, variant), ADIT_OK) << host.message();
        rig().on_load = nullptr;
        return ptx;
    }

    void expect_assembles(const std::string& ptx, bool may_spill = false) {
        const test::Outcome outcome =
            test::run({.arguments = {"-arch", ADIT_PTXAS_ARCHITECTURE, may_spill ? "-O3" : "--warn-on-spills",
                                     "--warning-as-error", "-o", host.cache.path() / "cubin",
                                     host.cache.write("kawpow.ptx", ptx)},
                       .program = ADIT_PTXAS},
                      std::chrono::minutes(4));
        EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    }

    test::PluginHost host{ADIT_CUDA_PLUGIN};
    std::string refused;  ///< The driver refuses PTX that holds this.
};

// The assembler checks PTX against its own target, whatever card it assembles for.
TEST_F(CudaKawPow, GivesTheOldCardsPtxThatAssembles) {
    if (std::string_view(host.plugin.architectures[0]) != "sm_30" || !std::filesystem::exists(ADIT_PTXAS)) {
        GTEST_SKIP() << "it needs clang-19 and ptxas";
    }
    for (const auto& [capability, variant, target] :
         {std::tuple(30, 0, "sm_30"), std::tuple(52, 0, "sm_35"), std::tuple(61, 0, "sm_61"),
          std::tuple(61, 2, "sm_61"), std::tuple(61, 6, "sm_61")}) {
        const std::string ptx = ptx_for(capability, variant);
        EXPECT_TRUE(contains(ptx, std::string("\n.version 6.0\n.target ") + target + '\n'));
        // With two tables Pascal has no room to park the seeds, and spills some of them outside the rounds.
        expect_assembles(ptx, variant == 2);
    }
}

// The driver's linker compiles as -c does.
TEST_F(CudaKawPow, CallsNoShuffleFunctionAndSpillsNothingWhenLinkedForAmpere) {
    if (std::string_view(host.plugin.architectures[0]) != "sm_30" || !std::filesystem::exists(ADIT_PTXAS)) {
        GTEST_SKIP() << "it needs clang-19 and ptxas";
    }
    const std::filesystem::path cubin = host.cache.path() / "cubin";
    const test::Outcome outcome = test::run({.arguments = {"-c", "-v", "-arch", "sm_86", "-o", cubin,
                                                           host.cache.write("kawpow.ptx", ptx_for(86))},
                                             .program = ADIT_PTXAS},
                                            std::chrono::minutes(4));
    EXPECT_PRED2(contains, outcome.err, " 0 bytes spill stores");
    EXPECT_FALSE(contains(test::read_file(cubin), "shflsync"));
}

TEST_F(CudaKawPow, FillsInTheParametersOfOtherVariants) {
    const std::string skeleton = ADIT_SKELETON_FOLDER "/progpow_2_sm_35.ptx";
    if (!std::filesystem::exists(skeleton) || !std::filesystem::exists(ADIT_PTXAS)) {
        GTEST_SKIP() << "it needs clang-19 and ptxas";
    }
    const std::string open = test::read_file(skeleton);
    EXPECT_TRUE(contains(open, "ADIT_PROGPOW_REGISTERS;") && contains(open, "ADIT_PROGPOW_OPENING_14;"));
    // These three have the other forms of Keccak, and fewer registers.
    for (const char* variant : {"progpowz", "firopow", "meowpow"}) {
        const std::string ptx =
            gpu::progpow::complete_ptx(open, gpu::progpow::program_of(test::parameters_of(variant), 1),
                                       {{.block_threads = 256}, true, ADIT_SKIP_MISSING});
        EXPECT_FALSE(contains(ptx, "ADIT_")) << variant;
        expect_assembles(ptx);
    }
}

TEST_F(CudaKawPow, LaunchesALargeBlockAsItWasCompiledAndDoesWithoutOneThatTheDriverRefuses) {
    constexpr std::uint32_t largest = 4;
    EXPECT_TRUE(contains(ptx_for(86, largest), ".minnctapersm 1\n.maxntid 640"));
    EXPECT_EQ(rig().launches.back().block_threads, 640U);
    EXPECT_GT(rig().launches.back().shared_bytes, 64U << 10);

    refused = ".maxntid 640";
    ptx_for(86, largest);
    EXPECT_EQ(rig().launches.back().block_threads, 320U);
    EXPECT_PRED2(contains, host.log, "does without block_size=640 tables=4 lanes=2");
}

TEST_F(CudaKawPow, IsCompiledOnceForEachArchitectureOfARig) {
    const auto compilations_for = [&](int capability) {
        ptx_for(capability);
        return rig().compilations;
    };
    EXPECT_EQ(compilations_for(86), 1);
    EXPECT_EQ(compilations_for(86), 0);
    EXPECT_EQ(compilations_for(89), 1);
}

}  // namespace
}  // namespace adit::stand_in
