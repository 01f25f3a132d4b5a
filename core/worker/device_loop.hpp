#pragma once

#include "worker/dataset_shelf.hpp"
#include "worker/searcher.hpp"
#include "worker/tuner.hpp"

#include <thread>

namespace adit::worker {

/// Runs an open device on the supervisor's commands. A second thread receives them, so that a new job
/// cancels batches while the device thread sleeps on one. A third reads the sensors, which can be slow.
class DeviceLoop {
public:
    DeviceLoop(Device& device, Channel& channel);

    /// Returns once the supervisor has hung up and the device is closed. If it throws, the process must end
    /// without destroying this, which other threads may still be calling.
    void run();

private:
    void listen();
    void report_sensors(const std::stop_token& stop);

    /// Lets the pending batches end, so that the device is free for something else.
    void pause_search();

    void handle(const Prepare& request);
    void handle(const PrepareAhead& request) { shelf_.build_ahead(request.next); }
    void handle(const CheckDataset& request);
    void handle(const BuildEnded& request);
    template <class Request>
    void handle(const Request& request);

    Device& device_;
    Channel& channel_;
    Inbox inbox_;
    DatasetShelf shelf_;
    Searcher searcher_;
    Tuner tuner_;
    std::jthread listener_;
    std::jthread sensor_reader_;
};

}  // namespace adit::worker
