// The real program and the HIP plugin on an emulated card, with kernels that are not the plugin's own: those
// with a planted fault, and those of the OpenCL plugin.
#include <gtest/gtest.h>

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "amd_emulator/basics.hpp"
#include "amd_emulator/llvm_tools.hpp"
#include "support/process.hpp"

namespace adit::emulator {
namespace {

// Returns the exit code, and both of the output streams in `out`.
test::Outcome check(const std::string& architecture, const std::string& code_object,
                    const std::vector<std::string>& cases, const std::string& opencl_folder = "") {
    test::Command command{.arguments = {"plugin", "check", ADIT_HIP_PLUGIN, "--deadline", "300",
                                        "--device-option", "kernel_file=kernels.co"},
                          .environment = {{"LD_LIBRARY_PATH", ADIT_EMULATOR_LIBRARIES},
                                          {"ADIT_EMULATOR_ARCHITECTURE", architecture},
                                          {"ADIT_EMULATOR_OPENCL", opencl_folder}},
                          .files = {{"kernels.co", code_object}}};
    for (const std::string& pattern : cases) {
        command.arguments.insert(command.arguments.end(), {"--case", pattern});
    }
    test::Outcome outcome = test::run(command, std::chrono::minutes(20));
    outcome.out += outcome.err;
    return outcome;
}

// A fault is a macro that takes the place of one of clang's builtins, so it suits any version of the kernels.
test::Outcome check_with(const std::string& fault, const std::string& architecture) {
    const std::string source = "#define " + fault + '\n' + content_of(ADIT_HIP_SOURCE);
    return check(architecture, compile(source, Language::hip, architecture), {"basic.*"});
}

// This finds a thread's place in its wave by counting among the first 32 lanes only.
constexpr const char* waves_of_32 =
    "__builtin_amdgcn_workitem_id_x() ((__builtin_amdgcn_workitem_id_x() & -__AMDGCN_WAVEFRONT_SIZE__) + "
    "__builtin_amdgcn_mbcnt_lo(~0U, 0))";

TEST(PlantedFault, AWrongWaveSizeFailsWithWavesOf64AndPassesWithWavesOf32) {
    const test::Outcome wide = check_with(waves_of_32, "gfx900");
    EXPECT_EQ(wide.exit_code, 1);
    // The threads that are left out leave rubbish, which becomes either a result or an address.
    EXPECT_TRUE(contains(wide.out, " is wrong") || contains(wide.out, "a load outside every allocation"))
        << wide.out;
    const test::Outcome narrow = check_with(waves_of_32, "gfx1030");
    EXPECT_EQ(narrow.exit_code, 0) << narrow.out;
}

TEST(PlantedFault, AMissingBarrierIsARace) {
    const test::Outcome outcome = check_with("__builtin_amdgcn_s_barrier()", "gfx1030");
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_PRED2(contains, outcome.out, "a race in LDS");
}

TEST(PlantedFault, AStoreOutOfBoundsLosesTheCard) {
    const test::Outcome outcome = check_with(
        "__hip_atomic_fetch_add(address, ...) "
        "((address)[1 << 17] = 0, __hip_atomic_fetch_add(address, __VA_ARGS__))",
        "gfx803");
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_PRED2(contains, outcome.out, "a store outside every allocation");
    EXPECT_PRED2(contains, outcome.out, "hipErrorIllegalAddress");
}

// The entry points are the same in both languages, so the HIP plugin can launch them.
class OpenClOnAmd : public testing::TestWithParam<const char*> {
protected:
    static void expect_pass(const std::vector<std::string>& cases) {
        if (!std::filesystem::exists(ADIT_ROCM_DEVICE_LIBS) || !std::filesystem::exists(ADIT_OPENCL_SOURCE)) {
            GTEST_SKIP() << "this needs rocm-device-libs and the OpenCL plugin";
        }
        const std::string code = compile(content_of(ADIT_OPENCL_SOURCE), Language::opencl, GetParam());
        const test::Outcome outcome =
            check(GetParam(), code, cases, std::filesystem::path(ADIT_OPENCL_SOURCE).parent_path());
        EXPECT_EQ(outcome.exit_code, 0) << outcome.out;
        EXPECT_PRED2(contains, outcome.out, "passed  kawpow.beside_ethash");
    }
};

using FullOpenClOnAmd = OpenClOnAmd;

TEST_P(OpenClOnAmd, HashesEthashAndKawPow) {
    expect_pass({"basic.*", "kawpow.beside_ethash"});
}

TEST_P(FullOpenClOnAmd, PassesEveryCase) {
    expect_pass({});
}

INSTANTIATE_TEST_SUITE_P(, OpenClOnAmd, testing::Values("gfx600", "gfx803"),
                         [](const auto& one) { return one.param; });
INSTANTIATE_TEST_SUITE_P(, FullOpenClOnAmd, testing::Values("gfx600", "gfx803"),
                         [](const auto& one) { return one.param; });

}  // namespace
}  // namespace adit::emulator
