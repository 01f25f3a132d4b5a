#include "worker/worker_main.hpp"

#include "os/process.hpp"
#include "worker/plugin_library.hpp"
#include "worker/searcher.hpp"
#include "worker/throttle.hpp"
#include "worker/tuner.hpp"

#include <algorithm>
#include <condition_variable>
#include <thread>

namespace adit::worker {
namespace {

constexpr std::size_t max_log_bytes = 4096;

/// Runs an open device on the supervisor's commands. A second thread receives them, so that a new job can
/// cancel batches while the device thread sleeps on one. A third reads the sensors, which can be slow.
class DeviceLoop {
public:
    DeviceLoop(Device& device, Channel& channel, const std::string& cache_folder)
        : device_(device), channel_(channel), tuner_(device, channel, cache_folder) {}

    /// Returns once the supervisor has closed the channel and the device is closed. If it throws, the process
    /// must end without destroying this, which other threads may still be using.
    void run() {
        while (!commands_.closed()) {
            if (const auto command = commands_.take()) {
                std::visit([this](const auto& request) { this->handle(request); }, *command);
            } else if (Clock::now() < throttle_.rest_end()) {
                commands_.wait_until(throttle_.rest_end());
            } else if (!search()) {
                tuner_.restart_trial();
                commands_.wait();
            }
        }
        receiver_.join();
        searcher_.drain();
        tuner_.forget_unfinished_trials();
        sensor_reader_ = {};
        datasets_.release_all();
        device_.close();
    }

private:
    /// Waits for one batch, and does what is due between batches. Returns false if there is nothing to do.
    bool search() {
        const auto began = Clock::now();
        if (!searcher_.step(datasets_.is_building_ahead() || throttle_.is_on())) {
            return false;
        }
        if (datasets_.is_building_ahead()) {
            datasets_.advance();
            tuner_.restart_trial();
        } else {
            tuner_.after_batch(searcher_.hashes_done());
        }
        if (throttle_.note_work(began, Clock::now())) {
            const auto draining = Clock::now();
            searcher_.drain();
            throttle_.note_work(draining, Clock::now());
            tuner_.leave_out(throttle_.begin_rest(Clock::now()));
        }
        return true;
    }

    void receive_commands() {
        while (auto command = channel_.receive<Command>()) {
            std::uint64_t generation = 0;
            if (const auto* search = std::get_if<Search>(&*command)) {
                generation = search->generation;
            } else if (const auto* idle = std::get_if<Idle>(&*command)) {
                generation = idle->generation;
            }
            // The push comes first, so that the device thread finds its next search when its batch is cut
            // short.
            commands_.push(std::move(*command));
            if (generation > 0) {
                device_.cancel(generation);
            }
        }
        commands_.close();
        device_.cancel(UINT64_MAX);
    }

    void report_sensors(const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any stopped;
        while (device_.has_sensors() && !stop.stop_requested()) {
            channel_.send(device_.read_sensors());
            stopped.wait_for(lock, stop, std::chrono::seconds(2), [] { return false; });
        }
    }

    /// Lets the pending batches end, so that the device is free for something else.
    void pause_search() {
        searcher_.drain();
        tuner_.restart_trial();
    }

    void handle(const Prepare& request) {
        pause_search();
        searcher_.use(datasets_.change_to(request));
        tuner_.use(datasets_.in_use());
    }

    void handle(const PrepareAhead& request) { datasets_.build_ahead(request.next); }

    void handle(const Conditions& conditions) {
        pause_search();
        throttle_.set_percent(conditions.throttle_percent);
        tuner_.set_conditions(conditions);
        tuner_.use(datasets_.in_use());
    }

    void handle(const CheckDataset& /*request*/) {
        pause_search();
        datasets_.check_in_use();
        channel_.send(Log{ADIT_LOG_INFO, "its DAG passed a check"});
    }

    void handle(const AskRoom& /*request*/) {
        if (device_.can_hold_part()) {
            channel_.send(Room{device_.room()});
        }
    }

    void handle(const BuildEnded& /*request*/) {
        if (datasets_.needs_check()) {
            pause_search();
            datasets_.check_completed_builds();
            tuner_.use(datasets_.in_use());
        }
    }

    /// Passes any other command to the searcher or to the device's probe.
    template <class Request>
    void handle(const Request& request) {
        if constexpr (requires { searcher_.handle(request); }) {
            searcher_.handle(request);
        } else if constexpr (requires { device_.measure(request); }) {
            if (!device_.can_probe()) {
                return;
            }
            pause_search();
            if (const auto shortage = catch_out_of_memory([&] { channel_.send(device_.measure(request)); })) {
                channel_.send(OutOfMemory{.text = *shortage});
            }
        } else {
            throw std::logic_error("the worker already has a device");
        }
    }

    Device& device_;
    Channel& channel_;
    SharedCommandQueue commands_;
    DeviceDatasets datasets_{device_, commands_, channel_};
    Searcher searcher_{device_, channel_};
    Tuner tuner_;
    Throttle throttle_;
    std::jthread receiver_{[this] { receive_commands(); }};
    std::jthread sensor_reader_{[this](const std::stop_token& stop) { report_sensors(stop); }};
};

/// Holds everything that a plugin's threads may use. It is never destroyed.
class Worker {
public:
    void serve() {
        const auto command = channel_.receive<Command>();
        if (!command) {
            return;
        }
        if (const auto* request = std::get_if<Survey>(&*command)) {
            survey(load_plugin(request->plugin_path), host(request->cache_folder), *request, channel_);
            return;
        }
        const auto& request = std::get<Open>(*command);
        device_.emplace(load_plugin(request.plugin_path), host(request.cache_folder), request);
        channel_.send(Opened{device_->can_probe(), device_->can_hold_part()});
        loop_.emplace(*device_, channel_, request.cache_folder).run();
    }

    void report(const Failure& failure) const { channel_.send(failure); }

private:
    const adit_host& host(const std::string& cache_folder) {
        cache_folder_ = cache_folder;
        host_ = {
            .struct_size = sizeof host_, .context = this, .log = log, .cache_folder = cache_folder_.c_str()};
        return host_;
    }

    static void log(void* self, std::int32_t level, const char* text) {
        static_cast<Worker*>(self)->channel_.send(
            Log{level, {text, std::find(text, text + max_log_bytes, '\0')}});
    }

    Channel channel_{os::attach_to_parent("adit-worker")};
    std::string cache_folder_;
    adit_host host_{};
    std::optional<Device> device_;
    std::optional<DeviceLoop> loop_;
};

}  // namespace

void worker_main() {
    Worker worker;
    try {
        worker.serve();
        os::exit_at_once(0);
    } catch (const sdk::Error& error) {
        worker.report({error.status(), error.what()});
    } catch (const std::exception& error) {
        worker.report({ADIT_DEVICE_LOST, std::string("an exception escaped: ") + error.what()});
    } catch (...) {
        worker.report({ADIT_DEVICE_LOST, "an exception escaped from the plugin"});
    }
    os::exit_at_once(1);
}

}  // namespace adit::worker
