#include "worker/device_loop.hpp"

namespace adit::worker {

DeviceLoop::DeviceLoop(Device& device, Channel& channel)
    : device_(device),
      channel_(channel),
      shelf_(device, inbox_, channel),
      searcher_(device, channel),
      tuner_(device, channel),
      listener_([this] { listen(); }),
      sensor_reader_([this](const std::stop_token& stop) { report_sensors(stop); }) {}

void DeviceLoop::listen() {
    while (auto command = channel_.receive<Command>()) {
        std::uint64_t generation = 0;
        if (const auto* search = std::get_if<Search>(&*command)) {
            generation = search->generation;
        } else if (const auto* idle = std::get_if<Idle>(&*command)) {
            generation = idle->generation;
        }
        // In this order, the device thread finds its next search as soon as its batch is cut short.
        inbox_.push(std::move(*command));
        if (generation > 0) {
            device_.cancel(generation);
        }
    }
    inbox_.close();
    device_.cancel(UINT64_MAX);
}

void DeviceLoop::report_sensors(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any stopped;
    while (device_.has_sensors() && !stop.stop_requested()) {
        channel_.send(device_.read_sensors());
        stopped.wait_for(lock, stop, std::chrono::seconds(2), [] { return false; });
    }
}

void DeviceLoop::pause_search() {
    searcher_.drain();
    tuner_.interrupt();
}

template <class Request>
void DeviceLoop::handle(const Request& request) {
    if constexpr (requires { searcher_.handle(request); }) {
        searcher_.handle(request);
    } else if constexpr (requires { device_.measure(request); }) {
        if (!device_.can_probe()) {
            return;
        }
        pause_search();
        if (const auto shortage = unless_out_of_memory([&] { channel_.send(device_.measure(request)); })) {
            channel_.send(OutOfMemory{.text = *shortage});
        }
    } else {
        throw std::logic_error("the worker already has a device");
    }
}

void DeviceLoop::handle(const Prepare& request) {
    pause_search();
    searcher_.use(shelf_.change_to(request));
    tuner_.use(shelf_.in_use());
}

void DeviceLoop::handle(const CheckDataset& /*request*/) {
    pause_search();
    shelf_.check_in_use();
    channel_.send(Log{ADIT_LOG_INFO, "its dataset passed a check"});
}

void DeviceLoop::handle(const BuildEnded& /*request*/) {
    if (shelf_.has_finished_build()) {
        pause_search();
        shelf_.check_finished_builds();
        tuner_.use(shelf_.in_use());
    }
}

void DeviceLoop::run() {
    while (!inbox_.closed()) {
        if (const auto command = inbox_.take()) {
            std::visit([this](const auto& request) { this->handle(request); }, *command);
        } else if (!searcher_.step(shelf_.is_building_ahead())) {
            tuner_.interrupt();
            inbox_.wait();
        } else if (shelf_.advance()) {
            tuner_.interrupt();
        } else {
            tuner_.observe(searcher_.hashes_done());
        }
    }
    listener_.join();
    searcher_.drain();
    tuner_.withdraw();
    sensor_reader_ = {};
    shelf_.clear();
    device_.close();
}

}  // namespace adit::worker
