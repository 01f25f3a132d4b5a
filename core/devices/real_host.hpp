#pragma once

#include "devices/host.hpp"
#include "net/background.hpp"
#include "os/process.hpp"

#include <list>

namespace adit::devices {

/// The Host that starts real processes, on the event loop. Destruction cuts short a survey that is under way.
class RealHost final : public Host {
public:
    explicit RealHost(net::EventLoop& loop);
    ~RealHost() override { stop_.request_stop(); }

    Clock& clock() override { return loop_; }
    std::unique_ptr<WorkerLink> start_worker(const Route& route, WorkerLink::Handlers handlers) override;
    void survey(const std::vector<std::filesystem::path>& named_folders, const SurveyScope& scope,
                SurveyHandler handler) override;
    std::vector<BusDevice> gpus_on_bus() override { return os::gpus_on_bus(); }
    void run_healing_command(const std::vector<std::string>& command, std::string_view event,
                             const Card& card, const std::string& reason) override;

private:
    net::EventLoop& loop_;
    std::list<os::ChildProcess> healing_commands_;  ///< The ones that are still running.
    std::stop_source stop_;
    net::Background survey_threads_;
};

}  // namespace adit::devices
