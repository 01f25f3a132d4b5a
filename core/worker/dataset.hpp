#pragma once

#include "worker/channel.hpp"
#include "worker/device.hpp"
#include "worker/inbox.hpp"

#include <atomic>

namespace adit::worker {

/// A dataset on a device, from its build to its release. Its members are for the device thread, with no
/// batch pending.
class Dataset {
public:
    /// Builds it, or starts to. Gives up with ADIT_CANCELLED if the inbox closes or gets another Prepare.
    Dataset(Device& device, Prepare request, Inbox& inbox, const Channel& channel);
    Dataset(const Dataset&) = delete;

    void release() { device_.release(handle_); }

    /// Throws ADIT_DEVICE_LOST unless the device gives the known answers. Reports Built at the first pass of
    /// the whole dataset; a build that ends in the background asks for that pass through the inbox.
    void check();

    bool has_passed_whole() const { return passed_whole_; }
    adit_dataset* handle() const { return handle_; }

private:
    bool on_progress(std::uint64_t done, std::uint64_t total);
    void check_items();
    void check_hashes();

    Device& device_;
    const Prepare request_;
    Inbox& inbox_;
    const Channel& channel_;
    const Clock::time_point started_ = Clock::now();
    Clock::time_point last_report_;
    double build_seconds_ = 0;  ///< set before whole_
    std::atomic<bool> whole_ = false;
    bool passed_whole_ = false;
    adit_dataset* handle_ = nullptr;
};

}  // namespace adit::worker
