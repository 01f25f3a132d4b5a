// The supervisor's one network thread. This header hides Asio, which is slow to compile.
#pragma once

#include "base/clock.hpp"

namespace boost::asio {
class io_context;
}

namespace adit::net {

/// Runs handlers one at a time. Only the thread that calls run() may use it, except for post(). Whatever uses
/// a loop must not outlive it.
class EventLoop final : public Clock {
public:
    EventLoop();
    ~EventLoop() override;

    /// Runs handlers until stop(), and may then be called again. A handler's exception passes through.
    void run();
    void stop();

    Time now() const override { return std::chrono::steady_clock::now(); }
    /// Any thread may call this.
    void post(std::function<void()> handler) override;
    std::shared_ptr<TimerDriver> make_timer() override;

    /// Calls handler each time the signal arrives, in place of any earlier handler for it.
    void on_signal(int signal, std::function<void()> handler);

    boost::asio::io_context& context();

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

/// Waits on a descriptor, which the caller owns and must keep open. Each wait calls its handler once, when
/// the descriptor has failed or is ready, even if it was ready before. No handler runs after
/// destruction, and a handler may destroy the watch.
class DescriptorWatch {
public:
    DescriptorWatch(EventLoop& loop, int descriptor);
    ~DescriptorWatch();

    void when_readable(std::function<void()> handler);
    void when_writable(std::function<void()> handler);

private:
    struct Impl;
    std::shared_ptr<Impl> impl_;
};

}  // namespace adit::net
