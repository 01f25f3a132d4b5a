#pragma once

#include "worker/command_queue.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <optional>

namespace adit::worker {

/// Hands commands to the device thread. Any thread may use it.
class Inbox {
public:
    void push(Command command) {
        const std::scoped_lock lock(mutex_);
        enqueue(queue_, std::move(command));
        changed_.notify_one();
    }

    void close() {
        const std::scoped_lock lock(mutex_);
        closed_ = true;
        changed_.notify_one();
    }

    /// Until there is a command or the inbox is closed.
    void wait() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return closed_ || !queue_.empty(); });
    }

    std::optional<Command> take() {
        const std::scoped_lock lock(mutex_);
        if (queue_.empty()) {
            return std::nullopt;
        }
        std::optional command = std::move(queue_.front());
        queue_.pop_front();
        return command;
    }

    bool closed() const {
        const std::scoped_lock lock(mutex_);
        return closed_;
    }

    bool holds_prepare_other_than(std::uint64_t dataset) const {
        const std::scoped_lock lock(mutex_);
        return std::ranges::any_of(queue_, [&](const Command& command) {
            const auto* prepare = std::get_if<Prepare>(&command);
            return prepare != nullptr && prepare->dataset != dataset;
        });
    }

private:
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    CommandQueue queue_;
    bool closed_ = false;
};

}  // namespace adit::worker
