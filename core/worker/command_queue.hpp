#pragma once

#include "worker/messages.hpp"

#include <deque>

namespace adit::worker {

/// Commands that wait their turn. Each makes an earlier one of its kind pointless, so a queue stays short
/// however fast jobs come.
using CommandQueue = std::deque<Command>;

inline void enqueue(CommandQueue& queue, Command command) {
    std::erase_if(queue, [&](const Command& earlier) { return earlier.index() == command.index(); });
    queue.push_back(std::move(command));
}

}  // namespace adit::worker
