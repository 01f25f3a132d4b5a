#pragma once

#include "net/event_loop.hpp"

namespace adit::net {

/// Threads for what is too slow for the network thread. Destruction drops the tasks that have not begun and
/// waits for the others; no sequel runs after it.
class Background {
public:
    /// Runs on the loop's thread.
    using Sequel = std::function<void()>;

    Background(EventLoop& loop, std::size_t threads);
    ~Background();

    /// The task must not throw.
    void run(std::function<Sequel()> task);

private:
    struct Impl;
    std::shared_ptr<Impl> impl_;
};

}  // namespace adit::net
