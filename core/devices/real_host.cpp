#include "devices/real_host.hpp"

#include "base/log.hpp"
#include "base/text.hpp"
#include "devices/plugin_files.hpp"
#include "devices/worker_process.hpp"
#include "worker/command_queue.hpp"

#include <utility>

namespace adit::devices {
namespace {

/// With two, a reload need not wait behind a survey that a plugin holds up.
constexpr std::size_t survey_thread_count = 2;
constexpr std::size_t most_healing_commands = 64;

/// Connects a worker process to the event loop.
class ProcessLink final : public WorkerLink {
public:
    ProcessLink(net::EventLoop& loop, Handlers handlers)
        : loop_(loop), handlers_(std::move(handlers)), watch_(loop, process_.channel().descriptor()) {
        wait_for_report();
    }

    void send(worker::Command command) override {
        const bool waiting_for_room = !unsent_.empty();
        enqueue(unsent_, std::move(command));
        if (!waiting_for_room) {
            flush();
        }
    }

    void end() override {
        if (std::exchange(is_ending_, true)) {
            return;
        }
        process_.ask_to_end();
        kill_timer_.start(WorkerProcess::time_to_end, [this] { process_.kill(); });
        process_.when_ended(loop_, [this] {
            while (read_report()) {
            }
            std::exchange(handlers_.on_end, nullptr)(process_.ending());
        });
    }

    bool is_ending() const override { return is_ending_; }

private:
    void flush() {
        while (!unsent_.empty() && process_.channel().try_send(unsent_.front())) {
            unsent_.pop_front();
        }
        if (!unsent_.empty()) {
            watch_.when_writable([this] { flush(); });
        }
    }

    /// Reads one report for each turn of the loop, so that a worker that sends many cannot starve the pools.
    void wait_for_report() {
        watch_.when_readable([this] {
            read_report();
            if (!is_closed_) {
                wait_for_report();
            }
        });
    }

    /// Passes on one report, and never waits. Returns false if there was nothing to read.
    bool read_report() {
        if (is_closed_ || !process_.channel().wait({})) {
            return false;
        }
        std::optional<worker::Report> report;
        try {
            report = process_.channel().receive<worker::Report>();
        } catch (const std::runtime_error& garbled) {
            handlers_.on_report(worker::Failure{ADIT_DEVICE_LOST, garbled.what()});
        }
        if (report) {
            handlers_.on_report(*report);
        } else {
            is_closed_ = true;
            end();
        }
        return true;
    }

    net::EventLoop& loop_;
    Handlers handlers_;
    WorkerProcess process_;
    bool is_ending_ = false;
    bool is_closed_ = false;  ///< No more reports can come.
    worker::CommandQueue unsent_;
    net::DescriptorWatch watch_;
    Timer kill_timer_{loop_};
};

}  // namespace

RealHost::RealHost(net::EventLoop& loop) : loop_(loop), survey_threads_(loop, survey_thread_count) {}

std::unique_ptr<WorkerLink> RealHost::start_worker(const Route& route, WorkerLink::Handlers handlers) {
    worker::Open open = route.open;
    // An upgrade may have removed the file or its folder. The one that the survey saw is still held open.
    if (route.held_file && !why_refused(open.plugin_path).empty()) {
        open.plugin_path = os::path_for_children(*route.held_file);
    }
    auto link = std::make_unique<ProcessLink>(loop_, std::move(handlers));
    link->send(std::move(open));
    return link;
}

void RealHost::survey(const std::vector<std::filesystem::path>& named_folders, const SurveyScope& scope,
                      SurveyHandler handler) {
    survey_threads_.run([=, stop = stop_.get_token()]() -> std::function<void()> {
        try {
            return [handler, plugins = survey_plugins(named_folders, scope, stop)] { handler(plugins, ""); };
        } catch (const std::exception& cause) {
            return [handler, failure = std::string(cause.what())] { handler({}, failure); };
        }
    });
}

// The facts go in environment variables, so that no text from a plugin can become an argument.
void RealHost::run_healing_command(const std::vector<std::string>& command, std::string_view event,
                                   const Card& card, const std::string& reason) {
    if (command.empty()) {
        return;
    }
    if (healing_commands_.size() == most_healing_commands) {
        log::error("the healing command is not run again, since {} runs of it have not ended",
                   most_healing_commands);
        return;
    }
    try {
        healing_commands_.emplace_front(
            os::Program{command.front(),
                        command,
                        {fmt::format("ADIT_EVENT={}", event), "ADIT_DEVICE=" + card.label,
                         "ADIT_DEVICE_NAME=" + card.device.name, "ADIT_DEVICE_PCI=" + card.device.pci,
                         "ADIT_REASON=" + printable(reason)}});
    } catch (const std::system_error& failure) {
        log::error("the healing command did not start: {}", failure.code().message());
        return;
    }
    healing_commands_.front().when_ended(loop_, [this, child = healing_commands_.begin()] {
        if (child->status() != 0) {
            log::error("the healing command {}", child->ending());
        }
        healing_commands_.erase(child);
    });
}

}  // namespace adit::devices
