#include "worker/device_loop.hpp"

namespace adit::worker {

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

template <class Action>
void DeviceLoop::unless_out_of_memory(std::uint64_t dataset, Action action) {
    try {
        action();
    } catch (const sdk::Error& error) {
        if (error.status() == ADIT_OUT_OF_MEMORY) {
            channel_.send(OutOfMemory{dataset, error.what()});
        } else if (error.status() != ADIT_CANCELLED) {
            throw;
        }
    }
}

template <class Request>
void DeviceLoop::handle(Request& request) {
    if constexpr (requires { searcher_.handle(request); }) {
        searcher_.handle(request);
    } else if constexpr (requires { device_.measure(request); }) {
        searcher_.drain();
        unless_out_of_memory(0, [&] { channel_.send(device_.measure(request)); });
    } else {
        throw std::logic_error("the worker already has a device");
    }
}

void DeviceLoop::handle(Prepare& request) {
    release_dataset();
    unless_out_of_memory(request.dataset,
                         [&] { dataset_.emplace(device_, std::move(request), inbox_, channel_); });
    if (dataset_) {
        dataset_->check();
        searcher_.use(dataset_->handle());
    }
}

void DeviceLoop::handle(CheckDataset& /*request*/) {
    if (dataset_ && !dataset_->has_passed_whole()) {
        searcher_.drain();
        dataset_->check();
    }
}

void DeviceLoop::release_dataset() {
    searcher_.use(nullptr);
    if (dataset_) {
        dataset_->release();
        dataset_.reset();
    }
}

void DeviceLoop::run() {
    while (!inbox_.closed()) {
        if (auto command = inbox_.take()) {
            std::visit([this](auto& request) { this->handle(request); }, *command);
        } else if (!searcher_.step()) {
            inbox_.wait();
        }
    }
    listener_.join();
    release_dataset();
    device_.close();
}

}  // namespace adit::worker
