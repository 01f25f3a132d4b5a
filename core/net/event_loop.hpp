// The supervisor's one network thread, without Asio in the header.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

namespace boost::asio {
class io_context;
}

namespace adit::net {

/// All but post() is for the thread that calls run(). Whatever uses a loop must not outlive it.
class EventLoop {
public:
    EventLoop();
    ~EventLoop();

    /// Runs handlers until stop(), and may then be called again. A handler's exception passes through.
    void run();
    void stop();

    /// Any thread.
    void post(std::function<void()> handler);

    /// Calls handler each time the signal arrives, in place of any earlier handler for it.
    void on_signal(int signal, std::function<void()> handler);

    boost::asio::io_context& context();

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

/// Its handler never runs after cancel(), another start() or destruction, and may itself do any of those.
class Timer {
public:
    explicit Timer(EventLoop& loop);
    ~Timer();

    void start(std::chrono::steady_clock::duration delay, std::function<void()> handler);
    void cancel();

private:
    struct Impl;
    std::shared_ptr<Impl> impl_;
};

/// Waits on a descriptor that stays its caller's and must outlive it. Each wait calls its handler once: when
/// the descriptor is ready, even if it was so before the wait, or has failed. No handler runs after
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
