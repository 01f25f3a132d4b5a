#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace adit::console {

using Deadline = std::chrono::steady_clock::time_point;

/// Writes lines on a thread of its own, so that an output that is slow or stuck delays no caller. Lines are
/// lost when they cannot be written, or when they are the oldest in a full queue. Any thread may call it.
class QueuedOutput {
public:
    static constexpr std::size_t max_queued_lines = 1024;

    /// Writes the text and returns whether that worked. It may block for ever.
    using Writer = std::function<bool(std::string_view text)>;

    /// Returns the line that is written in place of so many lost ones.
    using LossNotice = std::function<std::string(std::uint32_t lost_lines)>;

    /// Both functions are called on the output's thread.
    explicit QueuedOutput(Writer writer, LossNotice loss_notice = {});

    /// Waits for the queued lines, however long they take.
    ~QueuedOutput();

    /// Queues a line. An empty text does not count as one, and only makes sure that the writer runs once
    /// more.
    void write(std::string_view line);

    /// Waits for the queued lines. Returns false if the deadline came first.
    bool flush(Deadline deadline);

    /// Returns how long the writer has been busy with its present line.
    std::chrono::steady_clock::duration busy_time() const;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace adit::console
