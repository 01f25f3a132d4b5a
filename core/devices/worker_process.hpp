#pragma once

#include "os/process.hpp"
#include "worker/channel.hpp"

namespace adit::devices {

/// A child process that runs worker_main(), and the channel to it. It is killed when the thread that started
/// it ends.
class WorkerProcess : public os::ChildProcess {
public:
    /// A worker that is asked to end has this long before it is killed.
    static constexpr std::chrono::seconds time_to_end{1};

    WorkerProcess() : WorkerProcess(worker::Channel::make_pair()) {}
    ~WorkerProcess() { wait_for_end(); }

    worker::Channel& channel() { return channel_; }

    /// Closes the channel for commands, and does not wait. So several workers can end at the same time.
    void ask_to_end() noexcept;

    /// Asks the worker to end, and kills it if it takes too long. If it cannot be killed either, this returns
    /// half a second later.
    void wait_for_end() noexcept;

private:
    explicit WorkerProcess(std::pair<worker::Channel, worker::Channel> ends);

    worker::Channel channel_;
    std::optional<Time> kill_at_;
};

}  // namespace adit::devices
