#pragma once

#include "supervisor/alarm_command.hpp"
#include "supervisor/background.hpp"
#include "supervisor/machine.hpp"

namespace adit::supervisor {

/// Sockets, processes and threads, on the event loop. Destruction cuts short what is under way.
class RealMachine final : public Machine {
public:
    explicit RealMachine(net::EventLoop& loop);
    ~RealMachine() override { stop_.request_stop(); }

    net::Network& network() override { return network_; }
    std::uint64_t random_seed() override;
    std::unique_ptr<WorkerLink> start_worker(const Route& route, WorkerLink::Handlers handlers) override;
    void verify(std::function<std::function<void()>()> check) override { verifiers_.run(std::move(check)); }
    void make_epoch(const EpochOrder& order, std::uint64_t disk_limit_bytes, std::stop_token stop,
                    EpochHandler handler) override;
    void survey(const std::vector<std::filesystem::path>& named_folders, const SurveyScope& scope,
                SurveyHandler handler) override;
    std::vector<BusDevice> gpus_on_bus() override { return supervisor::gpus_on_bus(); }
    void run_healing_command(const std::vector<std::string>& command, std::string_view event,
                             const Card& card, const std::string& reason) override {
        healing_command_.run(command, event, card, reason);
    }

private:
    net::EventLoop& loop_;
    net::SocketNetwork network_;
    AlarmCommand healing_command_;
    std::stop_source stop_;
    Background verifiers_;
    Background epoch_makers_;
    Background surveyors_;
};

}  // namespace adit::supervisor
