#include "common/device/batch_forecast.hpp"

#include <gtest/gtest.h>

namespace adit::gpu {
namespace {

using namespace std::chrono_literals;
using Time = BatchForecast::Clock::time_point;

constexpr std::uint32_t nonces = 1000;

TEST(BatchForecast, ForeseesNothingUntilItHasTimedABatch) {
    BatchForecast forecast;
    forecast.record(nonces, Time(1s));
    EXPECT_FALSE(forecast.time_of(0, nonces));
    forecast.record(nonces, Time(2s));
    EXPECT_GT(forecast.time_of(0, nonces + 100), Time(3050ms));
    EXPECT_LT(forecast.time_of(0, nonces + 100), Time(3100ms));
    forecast.restart();
    forecast.record(nonces, Time(3s));
    EXPECT_FALSE(forecast.time_of(0, nonces));
}

TEST(BatchForecast, KeepsTheRateThroughAnInterruption) {
    BatchForecast forecast;
    forecast.record(nonces, Time(1s));
    forecast.record(nonces, Time(2s));
    forecast.interrupt();
    EXPECT_FALSE(forecast.time_of(0, nonces));
    forecast.record(nonces, Time(10s));
    EXPECT_GT(forecast.time_of(0, nonces), Time(10'950ms));
    EXPECT_LT(forecast.time_of(0, nonces), Time(11s));
}

TEST(BatchForecast, DoesNotJudgeALargeBatchByASmallOne) {
    BatchForecast forecast;
    forecast.record(1, Time(1s));
    forecast.record(1, Time(2s));
    EXPECT_FALSE(forecast.time_of(0, nonces));
    forecast.record(nonces, Time(4s));
    EXPECT_GT(forecast.time_of(0, nonces), Time(5900ms));
    EXPECT_LT(forecast.time_of(0, nonces), Time(6s));
}

TEST(BatchForecast, FollowsADriftingCardWithFewPollsAndLittleDelay) {
    constexpr int batches = 1000;
    for (const auto drift : {-1us, 0us, 1us}) {
        BatchForecast forecast;
        auto batch = 4000us;
        Time end(batch);
        forecast.record(nonces, Time());
        forecast.record(nonces, end);
        int polls = 0;
        for (int i = 0; i < batches; ++i) {
            end += batch += drift;
            Time seen;
            for (unsigned poll = 0; seen < end; ++poll, ++polls) {
                ASSERT_LT(poll, BatchForecast::polls);
                seen = forecast.time_of(poll, nonces).value_or(Time());
            }
            ASSERT_LT(seen - end, batch / 8);
            forecast.record(nonces, seen);
        }
        EXPECT_LT(polls, batches * 1.4);
    }
}

}  // namespace
}  // namespace adit::gpu
