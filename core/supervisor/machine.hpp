// All that a rig's logic needs of the world. The program gives it the real one, and tests a simulated one.
#pragma once

#include "net/channel.hpp"
#include "supervisor/cards.hpp"
#include "supervisor/epoch_data.hpp"

namespace adit::supervisor {

/// A running worker. Nothing that it does can make the caller wait.
class WorkerLink {
public:
    struct Handlers {
        std::function<void(const worker::Report&)> on_report;
        /// Comes last, once the process is gone, and may destroy the link.
        std::function<void(const std::string& ending)> on_end;
    };

    virtual ~WorkerLink() = default;
    virtual void send(worker::Command command) = 0;
    /// Asks the worker to end, and kills it after a second. Its last reports still arrive.
    virtual void end() = 0;
    virtual bool is_ending() const = 0;
};

/// Handlers run on the clock's thread, and never from within the call that takes them.
class Machine {
public:
    using EpochHandler = std::function<void(std::shared_ptr<const EpochData>, const std::string& failure)>;
    using SurveyHandler = std::function<void(std::vector<Plugin>, const std::string& failure)>;

    virtual ~Machine() = default;

    virtual net::Network& network() = 0;
    Clock& clock() { return network().clock(); }
    virtual std::uint64_t random_seed() = 0;

    /// The worker opens the route's device. Throws std::system_error if it does not start.
    virtual std::unique_ptr<WorkerLink> start_worker(const Route& route, WorkerLink::Handlers handlers) = 0;

    /// Runs a check of hits off the clock's thread, and then what it returns on that thread.
    virtual void verify(std::function<std::function<void()>()> check) = 0;

    /// The handler is not called once a stop has been requested.
    virtual void make_epoch(const EpochOrder& order, std::uint64_t disk_limit_bytes, std::stop_token stop,
                            EpochHandler handler) = 0;

    /// As survey_plugins().
    virtual void survey(const std::vector<std::filesystem::path>& named_folders, const SurveyScope& scope,
                        SurveyHandler handler) = 0;

    /// As gpus_on_bus(). It costs next to nothing, unlike a survey.
    virtual std::vector<BusDevice> gpus_on_bus() = 0;

    /// Runs the owner's command for a card that needs a person, and does not wait for it.
    virtual void run_healing_command(const std::vector<std::string>& command, std::string_view event,
                                     const Card& card, const std::string& reason) = 0;
};

}  // namespace adit::supervisor
