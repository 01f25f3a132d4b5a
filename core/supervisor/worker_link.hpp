#pragma once

#include "net/event_loop.hpp"
#include "supervisor/worker_process.hpp"
#include "worker/command_queue.hpp"

namespace adit::supervisor {

/// A worker process on the event loop. Nothing that the worker does can make the loop wait.
class WorkerLink {
public:
    /// on_end comes last, once the process is gone, and may destroy the link.
    WorkerLink(net::EventLoop& loop, std::function<void(const worker::Report&)> on_report,
               std::function<void(const std::string& ending)> on_end);

    void send(worker::Command command);

    /// Asks the worker to end, and kills it after a second. Its last reports still arrive.
    void end();
    bool is_ending() const { return is_ending_; }

private:
    void flush();
    void listen();
    bool hear_one();
    void reap();

    std::function<void(const worker::Report&)> on_report_;
    std::function<void(const std::string&)> on_end_;
    WorkerProcess process_;
    bool is_ending_ = false;
    bool has_gone_quiet_ = false;
    worker::CommandQueue unsent_;
    net::DescriptorWatch watch_;
    net::Timer reaper_;
};

}  // namespace adit::supervisor
