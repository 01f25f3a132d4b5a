#include "common/pacer.hpp"

#include <gtest/gtest.h>

namespace adit::gpu {
namespace {

using namespace std::chrono_literals;
using Time = Pacer::Clock::time_point;

constexpr std::uint32_t nonces = 1000;

TEST(Pacer, ForeseesNothingUntilItHasTimedABatch) {
    Pacer pacer;
    pacer.record(nonces, Time(1s));
    EXPECT_FALSE(pacer.time_of(0, nonces));
    pacer.record(nonces, Time(2s));
    EXPECT_GT(pacer.time_of(0, nonces + 100), Time(3050ms));
    EXPECT_LT(pacer.time_of(0, nonces + 100), Time(3100ms));
    pacer.restart();
    pacer.record(nonces, Time(3s));
    EXPECT_FALSE(pacer.time_of(0, nonces));
}

TEST(Pacer, KeepsTheRateThroughAnInterruption) {
    Pacer pacer;
    pacer.record(nonces, Time(1s));
    pacer.record(nonces, Time(2s));
    pacer.interrupt();
    EXPECT_FALSE(pacer.time_of(0, nonces));
    pacer.record(nonces, Time(10s));
    EXPECT_GT(pacer.time_of(0, nonces), Time(10'950ms));
    EXPECT_LT(pacer.time_of(0, nonces), Time(11s));
}

TEST(Pacer, DoesNotJudgeALargeBatchByASmallOne) {
    Pacer pacer;
    pacer.record(1, Time(1s));
    pacer.record(1, Time(2s));
    EXPECT_FALSE(pacer.time_of(0, nonces));
    pacer.record(nonces, Time(4s));
    EXPECT_GT(pacer.time_of(0, nonces), Time(5900ms));
    EXPECT_LT(pacer.time_of(0, nonces), Time(6s));
}

TEST(Pacer, FollowsADriftingCardWithFewLooksAndLittleDelay) {
    constexpr int batches = 1000;
    for (const auto drift : {-1us, 0us, 1us}) {
        Pacer pacer;
        auto batch = 4000us;
        Time end(batch);
        pacer.record(nonces, Time());
        pacer.record(nonces, end);
        int looks = 0;
        for (int i = 0; i < batches; ++i) {
            end += batch += drift;
            Time seen;
            for (unsigned look = 0; seen < end; ++look, ++looks) {
                ASSERT_LT(look, Pacer::looks);
                seen = pacer.time_of(look, nonces).value_or(Time());
            }
            ASSERT_LT(seen - end, batch / 8);
            pacer.record(nonces, seen);
        }
        EXPECT_LT(looks, batches * 1.4);
    }
}

}  // namespace
}  // namespace adit::gpu
