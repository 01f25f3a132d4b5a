#pragma once

#include "net/event_loop.hpp"

namespace adit::net {

/// Runs tasks that are too slow for the network thread. Destruction drops the tasks that have not begun and
/// waits for the others, and nothing that they return is run after it.
class Background {
public:
    /// What a task returns, to be run on the loop's thread.
    using Continuation = std::function<void()>;

    Background(EventLoop& loop, std::size_t threads);
    ~Background();

    /// Runs the task on one of the threads. It must not throw.
    void run(std::function<Continuation()> task);

private:
    struct Impl;
    std::shared_ptr<Impl> impl_;
};

}  // namespace adit::net
