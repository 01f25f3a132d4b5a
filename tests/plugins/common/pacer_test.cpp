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
    EXPECT_GT(pacer.time_of(0, 2 * nonces), Time(3900ms));
    EXPECT_LT(pacer.time_of(0, 2 * nonces), Time(4s));
    pacer.restart();
    EXPECT_FALSE(pacer.time_of(0, nonces));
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
