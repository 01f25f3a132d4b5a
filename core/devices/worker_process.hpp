#pragma once

#include "worker/channel.hpp"

#include <sys/types.h>

namespace adit::devices {

/// A child that runs worker_main(). It dies with the thread that made it.
class WorkerProcess {
public:
    WorkerProcess() : WorkerProcess(worker::Channel::make_pair()) {}
    WorkerProcess(const WorkerProcess&) = delete;
    ~WorkerProcess() { wait_for_end(); }

    worker::Channel& channel() { return channel_; }

    /// Asks it to end. Hanging up on several first lets their time to do so overlap.
    void hang_up() noexcept;

    /// For one that has nothing to wind down.
    void kill() noexcept;

    /// Hangs up, kills it if it has had a second since, and says whether it has ended. Never waits.
    bool reap() noexcept;

    /// Gives up on a process that cannot be killed, a second and a half after the hang-up.
    void wait_for_end() noexcept;

    /// How it ended, to follow a subject: "crashed (Segmentation fault)".
    std::string ending() const;

private:
    explicit WorkerProcess(std::pair<worker::Channel, worker::Channel> ends);

    worker::Channel channel_;
    pid_t pid_;
    std::optional<worker::Clock::time_point> hung_up_;
    std::optional<int> wait_status_;
};

}  // namespace adit::devices
