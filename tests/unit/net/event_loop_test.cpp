#include "net/event_loop.hpp"
#include "net/host.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <future>
#include <optional>
#include <thread>

namespace adit::net {
namespace {

using namespace std::chrono_literals;

TEST(EventLoop, RunsAgainAfterAStopOrAnException) {
    EventLoop loop;
    loop.post([] { throw std::runtime_error{"from a handler"}; });
    EXPECT_THROW(loop.run(), std::runtime_error);
    int signals = 0;
    for (int round = 1; round <= 2; ++round) {
        loop.on_signal(SIGUSR1, [&, round] {
            signals += round;
            loop.stop();
        });
        const std::jthread other{[&loop] { loop.post([] { ASSERT_EQ(std::raise(SIGUSR1), 0); }); }};
        loop.run();
    }
    EXPECT_EQ(signals, 3);
}

TEST(Timer, DoesNotFireOnceCancelledRestartedOrDestroyedEvenIfItWasDue) {
    EventLoop loop;
    Timer first{loop};
    Timer cancelled{loop};
    Timer restarted{loop};
    std::optional<Timer> destroyed{std::in_place, loop};
    std::string fired;
    first.start(-1s, [&] {
        cancelled.cancel();
        destroyed.reset();
        restarted.start(1ms, [&] {
            fired += "new";
            loop.stop();
        });
    });
    for (auto* timer : {&cancelled, &restarted, &*destroyed}) {
        timer->start(0s, [&] { fired += "old"; });
    }
    loop.run();
    EXPECT_EQ(fired, "new");
}

TEST(DescriptorWatch, ReportsOldReadinessAgainAndLeavesTheDescriptorOpen) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    ASSERT_EQ(write(ends[1], "a", 1), 1);
    EventLoop loop;
    std::optional<DescriptorWatch> watch{std::in_place, loop, ends[0]};
    watch->when_readable([&] {
        watch->when_readable([&] {
            watch->when_readable([] { FAIL() << "ran after destruction"; });
            watch.reset();
            loop.post([&] { loop.stop(); });
        });
    });
    loop.run();
    EXPECT_EQ(close(ends[0]), 0);
    EXPECT_EQ(close(ends[1]), 0);
}

TEST(HostLookup, AStuckOneHoldsUpNeitherAnotherNorDestruction) {
    std::promise<void> release;
    os::LookupResult found;
    {
        EventLoop loop;
        const HostLookup stuck{loop,
                               [released = release.get_future().share()] {
                                   released.wait();
                                   return os::LookupResult{};
                               },
                               [](const os::LookupResult&) { FAIL() << "ran after destruction"; }};
        const HostLookup other{loop, [] { return os::look_up_host("127.0.0.1"); },
                               [&](const os::LookupResult& result) {
                                   found = result;
                                   loop.stop();
                               }};
        loop.run();
    }
    release.set_value();
    EXPECT_EQ(found.addresses, std::vector<std::string>{"127.0.0.1"});
}

TEST(Host, AnIpv6AddressHasNoZoneAndGetsBracketsBeforeAPort) {
    EXPECT_TRUE(is_ipv6_address("fe80::1"));
    for (const char* other : {"fe80::1%lo", "[::1]", "127.0.0.1", "name", ""}) {
        EXPECT_FALSE(is_ipv6_address(other)) << other;
    }
    EXPECT_EQ(authority("::1", 80), "[::1]:80");
    EXPECT_EQ(authority("name", 80), "name:80");
}

}  // namespace
}  // namespace adit::net
