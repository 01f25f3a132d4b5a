#pragma once

#include "base/clock.hpp"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

namespace adit::test {

/// A clock that jumps from one handler to the next. Handlers of one instant run in the order given.
class SimulatedClock final : public Clock {
public:
    Time now() const override { return now_; }
    void post(std::function<void()> handler) override { after({}, std::move(handler)); }
    std::shared_ptr<TimerDriver> make_timer() override { return std::make_shared<Driver>(*this); }

    void after(Duration delay, std::function<void()> handler) {
        queue_.push_back({now_ + std::max(delay, Duration{}), ++serial_, std::move(handler)});
        std::ranges::push_heap(queue_, is_later);
    }

    void run_for(Duration time) {
        const Time end = now_ + time;
        while (!queue_.empty() && queue_.front().time <= end) {
            std::ranges::pop_heap(queue_, is_later);
            const Entry entry = std::move(queue_.back());
            queue_.pop_back();
            now_ = entry.time;
            entry.handler();
        }
        now_ = end;
    }

private:
    struct Entry {
        Time time;
        std::uint64_t serial = 0;
        std::function<void()> handler;
    };

    class Driver final : public TimerDriver, public std::enable_shared_from_this<Driver> {
    public:
        explicit Driver(SimulatedClock& clock) : clock_(clock) {}

        void start(Duration delay, std::function<void()> handler) override {
            handler_ = std::move(handler);
            clock_.after(delay, [weak = weak_from_this(), generation = ++generation_] {
                if (const auto self = weak.lock(); self && self->generation_ == generation) {
                    std::exchange(self->handler_, nullptr)();
                }
            });
        }

        void cancel() override { ++generation_; }

    private:
        SimulatedClock& clock_;
        std::uint64_t generation_ = 0;
        std::function<void()> handler_;
    };

    static constexpr auto is_later = [](const Entry& a, const Entry& b) {
        return std::tie(a.time, a.serial) > std::tie(b.time, b.serial);
    };

    Time now_{std::chrono::hours(1)};
    std::uint64_t serial_ = 0;
    std::vector<Entry> queue_;
};

}  // namespace adit::test
