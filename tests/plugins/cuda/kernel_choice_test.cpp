#include "cuda/kernel_choice.hpp"

#include <gtest/gtest.h>

#include <adit/plugin.hpp>

namespace adit::cuda {
namespace {

constexpr int driver_470 = 11040;
constexpr int driver_535 = 12020;
constexpr int driver_580 = 13000;

// What clang and ptxas 12 make. Binaries begin at sm_50.
std::vector<Image> full_build() {
    const std::map<int, int> least_cuda{{30, 10000}, {35, 10000}, {50, 10000},  {52, 10000}, {60, 10000},
                                        {61, 10000}, {70, 10000}, {75, 10030},  {80, 11040}, {86, 11040},
                                        {89, 11080}, {90, 11080}, {100, 12070}, {120, 12080}};
    std::vector<Image> images;
    for (const auto& [capability, cuda] : least_cuda) {
        images.push_back({capability, true, cuda});
        if (capability >= 50) {
            images.push_back({capability, false, 12000});
        }
    }
    return images;
}

std::string choice(int capability, int driver, const std::string& forced = {},
                   const std::vector<Image>& images = full_build()) {
    try {
        return choose_images(images, {"Card", capability, driver}, forced).front().label();
    } catch (const sdk::Error& error) {
        EXPECT_EQ(error.status(), forced.empty() ? ADIT_UNSUPPORTED : ADIT_INVALID_ARGUMENT);
        return error.what();
    }
}

TEST(CudaKernelChoice, PrefersTheExactBinary) {
    for (const int capability : {50, 52, 60, 61, 70, 75, 80, 86, 89, 90, 100, 120}) {
        EXPECT_EQ(choice(capability, driver_580), "sm_" + std::to_string(capability) + " binary");
    }
}

TEST(CudaKernelChoice, TakesAnEarlierBinaryOfTheSameGeneration) {
    EXPECT_EQ(choice(62, driver_580), "sm_61 binary");
    EXPECT_EQ(choice(87, driver_580), "sm_86 binary");
    EXPECT_EQ(choice(103, driver_580), "sm_100 binary");
    EXPECT_EQ(choice(121, driver_580), "sm_120 binary");
}

TEST(CudaKernelChoice, FallsBackToPtxWithoutABinary) {
    EXPECT_EQ(choice(30, driver_470), "sm_30 PTX");
    EXPECT_EQ(choice(35, driver_470), "sm_35 PTX");
    EXPECT_EQ(choice(37, driver_470), "sm_35 PTX");
    EXPECT_EQ(choice(110, driver_580), "sm_100 PTX");
    EXPECT_EQ(choice(130, driver_580), "sm_120 PTX");
}

TEST(CudaKernelChoice, PassesOverWhatIsNewerThanTheDriver) {
    EXPECT_EQ(choice(61, driver_470), "sm_61 PTX");
    EXPECT_EQ(choice(86, driver_470), "sm_86 PTX");
    EXPECT_EQ(choice(89, driver_470), "sm_86 PTX");
    EXPECT_EQ(choice(86, driver_535), "sm_86 binary");
}

TEST(CudaKernelChoice, NamesWhatAnUnservedCardLacks) {
    EXPECT_EQ(choice(21, driver_470), "Card is sm_21, and this build has no kernels older than sm_30");
    const std::vector<Image> toolkit_13{{75, true, 13000}, {75, false, 13000}};
    EXPECT_EQ(choice(37, driver_470, "", toolkit_13),
              "Card is sm_37, and this build has no kernels older than sm_75");
    EXPECT_EQ(choice(75, driver_535, "", toolkit_13),
              "Card is sm_75, and its kernels need a driver for CUDA 13.0; this one is for CUDA 12.2");
}

TEST(CudaKernelChoice, ObeysAForcedArchitectureOrSaysWhyNot) {
    EXPECT_EQ(choice(86, driver_580, "sm_80"), "sm_80 binary");
    EXPECT_EQ(choice(90, driver_580, "sm_61"), "sm_61 PTX");
    EXPECT_EQ(choice(90, driver_580, "compute_90"), "sm_90 PTX");
    EXPECT_EQ(choice(61, driver_580, "sm_75"), "Card is sm_61, and the kernels for sm_75 cannot run on it");
    EXPECT_EQ(choice(61, driver_580, "gfx900"), "Card is sm_61, and this build has no kernels for gfx900");
}

TEST(CudaKernelChoice, ReadsWhichDriverEachFileNeeds) {
    const std::vector<gpu::EmbeddedFile> files{{"sm_86.ptx", "//\n.version 7.4\n.target sm_86\n"},
                                               {"sm_120.ptx", "//\n.version 8.7\n.target sm_120\n"},
                                               {"sm_90.ptx", "//\n.version 9.0\n.target sm_90\n"},
                                               {"sm_120.cubin", "ELF"}};
    std::map<std::string, int> needs;
    for (const Image& image : list_images(files, 12000)) {
        needs[image.label()] = image.least_cuda;
    }
    EXPECT_EQ(
        needs,
        (std::map<std::string, int>{
            {"sm_86 PTX", 11040}, {"sm_120 PTX", 12080}, {"sm_90 PTX", 13000}, {"sm_120 binary", 12000}}));
}

}  // namespace
}  // namespace adit::cuda
