// Time, for all logic that decides by it. The event loop is the real clock; tests bring one that jumps ahead.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

namespace adit {

using Time = std::chrono::steady_clock::time_point;
using Duration = Time::duration;

/// Tells the time and runs handlers, one at a time. Whatever uses a clock must not outlive it.
class Clock {
public:
    /// What a clock implements for each Timer.
    class TimerDriver {
    public:
        virtual ~TimerDriver() = default;
        virtual void start(Duration delay, std::function<void()> handler) = 0;
        virtual void cancel() = 0;
    };

    virtual ~Clock() = default;

    virtual Time now() const = 0;
    /// Runs the handler after the present one has returned.
    virtual void post(std::function<void()> handler) = 0;
    virtual std::shared_ptr<TimerDriver> make_timer() = 0;
};

/// Runs a handler after a delay. The handler never runs after cancel(), another start() or destruction, and
/// may itself do any of those.
class Timer {
public:
    explicit Timer(Clock& clock) : driver_(clock.make_timer()) {}
    Timer(const Timer&) = delete;

    void start(Duration delay, std::function<void()> handler) { driver_->start(delay, std::move(handler)); }
    void cancel() { driver_->cancel(); }

private:
    std::shared_ptr<Clock::TimerDriver> driver_;
};

}  // namespace adit
