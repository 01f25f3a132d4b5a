// That the printed programs hash correctly is the conformance suite's to show.
#include <gtest/gtest.h>

#include <algorithm>

#include <adit/plugin.hpp>
#include <atomic>
#include <semaphore>

#include "common/kawpow_kernels.hpp"

namespace adit::gpu::kawpow {
namespace {

using namespace std::chrono_literals;

// The period of Ravencoin's published test.
TEST(KawPowProgram, HasTheRegistersOfHeight30000) {
    const Program program = program_of(30000 / period_blocks);
    ASSERT_EQ(program.steps.size(), 29U);
    const Operation& table = program.steps[0];
    EXPECT_EQ(std::tuple(table.source, table.a, table.target), std::tuple(Source::table, 3, 29));
    const Operation& math = program.steps[1];
    EXPECT_EQ(std::tuple(math.a, math.b, math.target), std::tuple(16, 23, 16));
    std::vector<unsigned> targets;
    std::ranges::transform(program.dataset_merges, std::back_inserter(targets), &Operation::target);
    EXPECT_EQ(targets, (std::vector<unsigned>{0, 2, 17, 5}));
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
            ASSERT_EQ(kernels.at(height).block_threads, fingerprint(program_of(height / period_blocks)));
        }
    }

    std::atomic<int> compiled = 0;
    std::function<void()> while_compiling = [] {};
    const std::shared_ptr<int> loaded = std::make_shared<int>();
    std::binary_semaphore started{0};
    std::binary_semaphore may_end{0};
    Kernels kernels{[this](const Program& program) -> Loader {
        while_compiling();
        ++compiled;
        return [this, print = fingerprint(program)] {
            return SearchKernels{.block_threads = print, .owner = loaded};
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
    EXPECT_THROW(kernels.at(4'700'001), sdk::Error);
    while_compiling = [] {};
    mine(4'700'001);
    mine(UINT64_MAX, 100);
}

TEST(KawPowCompilers, MoveOnOnlyFromOneThatIsUnsupported) {
    const adit_host host{.log = [](void*, std::int32_t, const char*) {}};
    std::vector<adit_status> failures{ADIT_UNSUPPORTED, ADIT_OUT_OF_MEMORY};
    const Compiler compile = first_that_works(
        host, {{"first",
                [&](const Program&) -> Loader {
                    const adit_status status = failures.at(failures.size() - 1);
                    failures.pop_back();
                    throw sdk::Error(status, "refused");
                }},
               {"second",
                [](const Program&) -> Loader { return [] { return SearchKernels{.block_threads = 2}; }; }}});
    EXPECT_THROW(compile({}), sdk::Error);
    EXPECT_EQ(compile({})().block_threads, 2U);
    EXPECT_EQ(compile({})().block_threads, 2U);
}

}  // namespace
}  // namespace adit::gpu::kawpow
