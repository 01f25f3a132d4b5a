// That the printed programs hash correctly is the conformance suite's to show.
#include <gtest/gtest.h>

#include <algorithm>

#include <adit/plugin.hpp>
#include <atomic>
#include <semaphore>
#include <thread>

#include "common/progpow/search.hpp"
#include "plugins/common/progpow_variants.hpp"

namespace adit::gpu::progpow {
namespace {

using namespace std::chrono_literals;
using test::kawpow_parameters;

constexpr std::uint64_t period_blocks = 3;

// The period of Ravencoin's published test.
TEST(KawPowProgram, HasTheRegistersOfHeight30000) {
    const Program program = program_of(kawpow_parameters(), 30000 / period_blocks);
    ASSERT_EQ(program.steps.size(), 29U);
    const Operation& table = program.steps[0];
    EXPECT_EQ(std::tuple(table.source, table.a, table.target), std::tuple(Source::table, 3, 29));
    const Operation& math = program.steps[1];
    EXPECT_EQ(std::tuple(math.a, math.b, math.target), std::tuple(16, 23, 16));
    std::vector<unsigned> targets;
    std::ranges::transform(program.dataset_merges, std::back_inserter(targets), &Operation::target);
    EXPECT_EQ(targets, (std::vector<unsigned>{0, 2, 17, 5}));
}

TEST(ProgPowProgram, HasTheVerifiersStepsInEveryVariant) {
    for (Parameters parameters :
         {kawpow_parameters(), test::parameters_of("progpowz"), test::parameters_of("meraki")}) {
        for (const unsigned registers : {2, 11, 32}) {
            parameters.registers = registers;
            const Program ours = program_of(parameters, 1234);
            const auto theirs = algorithms::progpow_program(parameters, 1234 * parameters.blocks_per_period);
            ASSERT_EQ(ours.steps.size(), parameters.table_steps + parameters.math_steps);
            for (std::size_t i = 0; i < ours.steps.size(); ++i) {
                const auto& step = theirs.steps.at(i);
                EXPECT_EQ(static_cast<int>(ours.steps[i].source), static_cast<int>(step.operation));
                EXPECT_EQ(std::tuple(ours.steps[i].a, ours.steps[i].b, ours.steps[i].target),
                          std::tuple(step.a, step.b, step.merge.destination));
            }
            EXPECT_EQ(ours.dataset_merges.back().target, theirs.row_merges.back().destination);
        }
    }
}

std::vector<std::string> shape_names(const ShapeLimits& limits,
                                     const std::vector<adit_option>& options = {}) {
    std::vector<std::string> names;
    for (const Shape& shape : shapes_for(limits, sdk::Options(options))) {
        names.push_back(std::to_string(shape.blocks) + " of " + shape.name());
    }
    return names;
}

TEST(ProgPowShapes, FitEachGenerationAndFillItsRegistersFromPascalOn) {
    for (const int capability : {30, 35, 50, 52, 60, 61, 70, 75, 80, 86, 89, 90, 100, 120}) {
        const ShapeLimits limits = nvidia_limits(capability);
        for (const Shape& shape : shapes_for(limits, sdk::Options({}))) {
            SCOPED_TRACE(std::to_string(capability) + ' ' + shape.name());
            EXPECT_LE(shape.local_bytes(), limits.block_bytes);
            EXPECT_LE(shape.blocks * shape.local_bytes(), limits.unit_bytes);
            EXPECT_TRUE(capability < 61 ||
                        shape.blocks * shape.block_threads == (shape.lanes == 2 ? 640 : 1024));
        }
    }
}

TEST(ProgPowShapes, GiveGcnTwoWavesOfTwoLanesOrFourOfOne) {
    EXPECT_EQ(shape_names(amd_limits), (std::vector<std::string>{"2 of block_size=256 tables=1 lanes=2",
                                                                 "1 of block_size=512 tables=2 lanes=2",
                                                                 "1 of block_size=1024 tables=1 lanes=1"}));
}

TEST(ProgPowShapes, HaveMoreThreadsForSixteenRegistersWhereLocalMemoryAllows) {
    EXPECT_EQ(shape_names(limits_for(16, nvidia_limits(86))).front(), "2 of block_size=512 tables=1 lanes=2");
    EXPECT_EQ(shape_names(limits_for(32, nvidia_limits(86))), shape_names(nvidia_limits(86)));
    for (const ShapeLimits& small : {nvidia_limits(61), nvidia_limits(75), amd_limits}) {
        EXPECT_EQ(shape_names(limits_for(16, small)), shape_names(small));
    }
}

TEST(ProgPowShapes, FollowTheOptionsOrSayWhyNot) {
    EXPECT_EQ(shape_names(nvidia_limits(86), {{"block_size", "128"}, {"tables", "1"}, {"lanes", "2"}}),
              std::vector<std::string>{"4 of block_size=128 tables=1 lanes=2"});
    try {
        shape_names(nvidia_limits(61), {{"tables", "4"}});
        ADD_FAILURE() << "it was not refused";
    } catch (const sdk::Error& error) {
        EXPECT_EQ(error.status(), ADIT_INVALID_ARGUMENT);
        EXPECT_STREQ(error.what(),
                     "block_size=320 tables=4 lanes=2 does not fit this card, whose blocks have "
                     "1024 threads and 48 KiB of local memory at most");
    }
}

TEST(GpuFamilies, ServeEveryHashFunctionOfTheTable) {
    const char* const* name = algorithm_names();
    for (const algorithms::HashFunction* function : algorithms::hash_functions()) {
        ASSERT_NE(*name, nullptr);
        EXPECT_EQ(*name++, function->name());
    }
    EXPECT_EQ(*name, nullptr);
}

// Stands for a period's kernels.
std::uint32_t fingerprint(const Program& program) {
    std::uint32_t sum = 0;
    for (const Operation& step : program.steps) {
        sum = sum * 33 + step.target;
    }
    return sum;
}

class KawPowKernels : public testing::Test {
protected:
    void mine(std::uint64_t height, int batches = 1) {
        for (int i = 0; i < batches; ++i) {
            ASSERT_EQ(*static_cast<std::uint32_t*>(kernels.at(height, {}).get()),
                      fingerprint(program_of(kawpow_parameters(), height / period_blocks)));
        }
    }

    std::atomic<int> compiled = 0;
    std::function<void()> while_compiling = [] {};
    const std::shared_ptr<int> loaded = std::make_shared<int>();
    std::binary_semaphore started{0};
    std::binary_semaphore may_end{0};
    PeriodKernels kernels{kawpow_parameters(), [this](const Program& program, const KernelForm&) -> Loader {
                              while_compiling();
                              ++compiled;
                              return [this, print = fingerprint(program)] {
                                  const auto kernel =
                                      std::make_shared<std::pair<std::uint32_t, std::shared_ptr<int>>>(
                                          print, loaded);
                                  return std::shared_ptr<void>(kernel, &kernel->first);
                              };
                          }};
};

TEST_F(KawPowKernels, MinesOnWhileTheNextPeriodCompiles) {
    mine(300);
    while_compiling = [this] {
        started.release();
        EXPECT_TRUE(may_end.try_acquire_for(1min));
    };
    mine(302, 100);
    ASSERT_TRUE(started.try_acquire_for(1min));
    mine(301, 100);
    EXPECT_EQ(compiled, 1);
    may_end.release();
    mine(303);
    EXPECT_EQ(compiled, 2);
}

TEST_F(KawPowKernels, KeepsTheLastPeriodButNotEveryOne) {
    for (std::uint64_t height = 0; height < 60; ++height) {
        mine(height, 10);
    }
    mine(60);
    const int before = compiled;
    mine(59);
    mine(56);
    EXPECT_EQ(compiled, before);
    EXPECT_EQ(compiled, 21);
    EXPECT_LE(loaded.use_count(), 5);
}

TEST_F(KawPowKernels, LoadsAndUnloadsOnlyWhenAProgramIsDue) {
    while_compiling = [this] { started.release(); };
    for (std::uint64_t period = 0; period < 6; ++period) {
        mine(period * period_blocks);
        const auto when_due = loaded.use_count();
        if (period == 0) {
            started.acquire();
        }
        mine(period * period_blocks, 20);
        ASSERT_TRUE(started.try_acquire_for(1min));
        mine(period * period_blocks, 20);
        EXPECT_EQ(loaded.use_count(), when_due);
    }
}

TEST_F(KawPowKernels, RecoversFromAJumpAndFromAFailure) {
    mine(3);
    while_compiling = [] { throw sdk::Error(ADIT_OUT_OF_MEMORY, "no room"); };
    EXPECT_THROW(kernels.at(4'700'001, {}), sdk::Error);
    while_compiling = [] {};
    mine(4'700'001);
    mine(UINT64_MAX, 100);
}

TEST(FiroPowKernels, AreCompiledAheadEvenIfBlocksAreSkipped) {
    const Parameters& firopow = test::parameters_of("firopow");
    std::atomic<int> compiled = 0;
    PeriodKernels kernels(firopow, [&](const Program& program, const KernelForm&) -> Loader {
        ++compiled;
        return [print = fingerprint(program)] { return std::make_shared<std::uint32_t>(print); };
    });
    std::uint64_t height = 1'442'000;
    kernels.at(height, {});
    for (const int step : {1, 2, 2, 1, 1, 2}) {
        for (int batch = 0; batch < 10; ++batch) {
            kernels.at(height, {});
        }
        while (kernels.is_compiling()) {
            std::this_thread::yield();
        }
        const int before = compiled;
        height += step;
        EXPECT_EQ(*static_cast<std::uint32_t*>(kernels.at(height, {}).get()),
                  fingerprint(program_of(firopow, height)));
        EXPECT_EQ(compiled, before) << "block " << height << " waited for its program";
    }
    EXPECT_EQ(compiled, 10);
}

TEST_F(KawPowKernels, AnnouncesACompilationBeforeItStartsAndUntilItEnds) {
    mine(300);
    EXPECT_FALSE(kernels.is_compiling());
    while_compiling = [this] { EXPECT_TRUE(may_end.try_acquire_for(1min)); };
    mine(300, 4);
    for (int batch = 0; batch < 10; ++batch) {
        EXPECT_TRUE(kernels.is_compiling());
        mine(300);
    }
    may_end.release();
    mine(303);
    EXPECT_FALSE(kernels.is_compiling());
}

}  // namespace
}  // namespace adit::gpu::progpow
