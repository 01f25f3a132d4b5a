#pragma once

#include "devices/real_host.hpp"
#include "mining/machine.hpp"
#include "net/background.hpp"

namespace adit::mining {

/// Sockets, processes and threads, on the event loop. Destruction cuts short what is under way.
class RealMachine final : public Machine {
public:
    explicit RealMachine(net::EventLoop& loop);
    ~RealMachine() override { stop_.request_stop(); }

    devices::Host& host() override { return host_; }
    net::Network& network() override { return network_; }
    std::uint64_t random_seed() override;
    void verify(std::function<std::function<void()>()> check) override { verifiers_.run(std::move(check)); }
    void make_epoch(const EpochOrder& order, std::uint64_t disk_limit_bytes, std::stop_token stop,
                    EpochHandler handler) override;

private:
    net::SocketNetwork network_;
    devices::RealHost host_;
    std::stop_source stop_;
    net::Background verifiers_;
    net::Background epoch_makers_;
};

}  // namespace adit::mining
