// Builds datasets on a device, checks them, and decides which of them to keep. All of it runs on the device
// thread.
#pragma once

#include "worker/channel.hpp"
#include "worker/command_queue.hpp"
#include "worker/device.hpp"
#include "worker/partial_check.hpp"

#include <atomic>

namespace adit::worker {

/// One dataset on a device, from the start of its build to its release. A plugin may hash with a dataset
/// that is not yet complete, and finish it in the background.
class Dataset {
public:
    enum class Build {
        now,    ///< The build is cancelled if the queue closes or holds a Prepare for another dataset.
        part,   ///< As now, but the device holds only as much of the dataset as fits.
        ahead,  ///< The build goes on in steps, between batches.
    };

    /// The plugin may take over the memory of the donor, if there is one.
    Dataset(Device& device, Prepare request, Build build, SharedCommandQueue& commands,
            const Channel& channel, const Dataset* donor);
    Dataset(const Dataset&) = delete;

    bool needs_advance() const { return build_ == Build::ahead && !complete_; }

    /// Throws ADIT_DEVICE_LOST unless the device gives the known answers. Reports Built when the complete
    /// dataset passes for the first time. No batch may be pending.
    void check();
    bool needs_check() const { return complete_ && !ready_; }

    /// Runs a fixed batch that keeps every compute unit busy and has many hits. No batch may be pending.
    BatchResult sample();
    /// Whether the variant that is chosen now gives what the first gave as its sample, apart from hashes that
    /// either may abandon. No batch may be pending.
    bool reproduces(const BatchResult& first_sample);

    /// Returns the report that says that it is ready, without the time of its build.
    Built report() const { return {id(), 0, held_fraction(), part_.kept_rate}; }
    double held_fraction() const { return static_cast<double>(part_.held_pages) / request_.pages; }
    bool is_partial() const { return part_.held_pages < request_.pages; }
    std::uint64_t bytes() const { return request_.dataset_bytes(); }

    /// Whether the plugin could build that table in this one's memory.
    bool can_donate_to(const Prepare& request) const {
        return request.is_table() && request.algorithm == request_.algorithm &&
               request.pages == request_.pages;
    }

    /// Whether the dataset is complete and has passed its check.
    bool is_ready() const { return ready_; }
    bool was_cancelled() const { return cancelled_; }
    std::uint64_t id() const { return request_.dataset; }
    const std::string& algorithm() const { return request_.algorithm; }
    adit_dataset* handle() const { return handle_; }

private:
    /// The plugin calls this from any thread. Returns false to cancel the build.
    bool on_progress(std::uint64_t done, std::uint64_t total);
    bool gives_known_hashes();
    std::uint64_t sample_nonces() const;
    std::uint64_t sample_boundary() const;
    BatchResult search(NonceRange nonces, std::uint64_t boundary);

    Device& device_;
    const Prepare request_;
    const Build build_;
    SharedCommandQueue& commands_;
    const Channel& channel_;
    const Clock::time_point started_ = Clock::now();
    Clock::time_point last_report_;
    double build_seconds_ = 0;  ///< It is set before complete_, which publishes it to the device thread.
    std::atomic<bool> complete_ = false;
    std::atomic<bool> cancelled_ = false;
    bool ready_ = false;
    adit_dataset* handle_ = nullptr;
    adit_partial_dataset part_{.held_pages = request_.pages, .kept_rate = 1};
    std::optional<PartialCheck> partial_check_;  ///< Only a partial dataset has one.
};

/// Holds the dataset that a device is using and, where there is room, a spare: the previous one or the next.
class DeviceDatasets {
public:
    DeviceDatasets(Device& device, SharedCommandQueue& commands, const Channel& channel)
        : device_(device), commands_(commands), channel_(channel) {}

    /// Returns null if there is none.
    Dataset* in_use() { return in_use_.get(); }

    /// Starts to build the spare. If there is no room for it, that is only logged. A device that holds a
    /// partial dataset has none.
    void build_ahead(const Prepare& request);
    bool is_building_ahead() const { return spare_ && spare_->needs_advance(); }
    /// Takes one step of that build.
    void advance();

    /// Whether a build has completed since the last check.
    bool needs_check() const;

    // No batch may be pending when the rest are called.

    /// Puts the requested dataset in use, and builds and checks it unless the device has it already. Returns
    /// null if too little of it fits or its build was cancelled.
    adit_dataset* change_to(const Prepare& request);
    void check_in_use();
    void check_completed_builds();
    void release_all();

private:
    using Slot = std::unique_ptr<Dataset>;

    void change_dag(const Prepare& request);
    void change_table(const Prepare& request);
    /// Builds the table of another block, in the memory of the last one if that is possible.
    void replace_table(const Prepare& request);
    /// Builds the dataset in place of the one in use, and gives up the spare or some pages if it must.
    void build(const Prepare& request, Dataset::Build first_try = Dataset::Build::now);
    void report_no_room_ahead(const Prepare& request);
    /// Releases what the slot held. Returns the plugin's message if there is too little memory.
    std::optional<std::string> try_build(Slot& slot, const Prepare& request, Dataset::Build when);
    void release(Slot& slot);

    Device& device_;
    SharedCommandQueue& commands_;
    const Channel& channel_;
    Slot in_use_;
    Slot spare_;
    Slot donor_;  ///< It is filled only during try_build().
    std::uint64_t room_at_partial_build_ = 0;
    /// A table of so many pages did not fit beside the one in use, and none is tried again before that time.
    std::uint32_t pages_without_room_ahead_ = 0;
    Clock::time_point next_try_ahead_;
};

}  // namespace adit::worker
