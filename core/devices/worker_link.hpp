#pragma once

#include "devices/host.hpp"
#include "devices/worker_process.hpp"
#include "net/event_loop.hpp"
#include "worker/command_queue.hpp"

namespace adit::devices {

/// A worker process on the event loop.
class ProcessLink final : public WorkerLink {
public:
    ProcessLink(net::EventLoop& loop, Handlers handlers);

    void send(worker::Command command) override;
    void end() override;
    bool is_ending() const override { return is_ending_; }

private:
    void flush();
    void listen();
    bool hear_one();
    void reap();

    Handlers handlers_;
    WorkerProcess process_;
    bool is_ending_ = false;
    bool has_gone_quiet_ = false;
    worker::CommandQueue unsent_;
    net::DescriptorWatch watch_;
    Timer reaper_;
};

}  // namespace adit::devices
