#pragma once

#include "base/clock.hpp"
#include "devices/cards.hpp"
#include "os/computer.hpp"

#include <functional>
#include <memory>

namespace adit::devices {

using os::BusDevice;

/// The supervisor's connection to a running worker. Nothing that the worker does can make the caller wait.
class WorkerLink {
public:
    struct Handlers {
        std::function<void(const worker::Report&)> on_report;
        /// It is called last, once the process has ended, and may destroy the link.
        std::function<void(const std::string& ending)> on_end;
    };

    virtual ~WorkerLink() = default;
    virtual void send(worker::Command command) = 0;
    /// Asks the worker to end, and kills it after a second. Its last reports still arrive.
    virtual void end() = 0;
    virtual bool is_ending() const = 0;
};

/// The computer, as the code that finds cards and runs workers sees it. Tests use a simulated one. Handlers
/// run on the clock's thread, and never from within the call that takes them.
class Host {
public:
    using SurveyHandler = std::function<void(std::vector<Plugin>, const std::string& failure)>;

    virtual ~Host() = default;
    virtual Clock& clock() = 0;

    /// Starts a worker that opens the route's device. Throws std::system_error if it does not start.
    virtual std::unique_ptr<WorkerLink> start_worker(const Route& route, WorkerLink::Handlers handlers) = 0;
    /// Runs survey_plugins() off the clock's thread.
    virtual void survey(const std::vector<std::filesystem::path>& named_folders, const SurveyScope& scope,
                        SurveyHandler handler) = 0;
    /// Lists the cards on the PCI bus. It costs next to nothing, unlike a survey.
    virtual std::vector<BusDevice> gpus_on_bus() = 0;
    /// Starts the rig file's healing.command for a card that needs attention, and does not wait for it.
    virtual void run_healing_command(const std::vector<std::string>& command, std::string_view event,
                                     const Card& card, const std::string& reason) = 0;
};

}  // namespace adit::devices
