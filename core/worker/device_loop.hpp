#pragma once

#include "worker/dataset.hpp"
#include "worker/searcher.hpp"

#include <thread>

namespace adit::worker {

/// Runs an open device on the supervisor's commands. A second thread receives them, so that a new job
/// cancels batches while the device thread sleeps on one.
class DeviceLoop {
public:
    DeviceLoop(Device& device, Channel& channel)
        : device_(device), channel_(channel), searcher_(device, channel), listener_([this] { listen(); }) {}

    /// Returns once the supervisor has hung up and the device is closed. If it throws, the process must end
    /// without destroying this, which other threads may still be calling.
    void run();

private:
    void listen();
    void handle(Prepare& request);
    void handle(CheckDataset& request);
    template <class Request>
    void handle(Request& request);
    template <class Action>
    void unless_out_of_memory(std::uint64_t dataset, Action action);
    void release_dataset();

    Device& device_;
    Channel& channel_;
    Inbox inbox_;
    Searcher searcher_;
    std::optional<Dataset> dataset_;
    std::thread listener_;
};

}  // namespace adit::worker
