#pragma once

#include "worker/channel.hpp"
#include "worker/device.hpp"
#include "worker/inbox.hpp"

#include <atomic>

namespace adit::worker {

/// What a batch came to.
struct Findings {
    std::uint64_t hashes = 0;
    std::vector<adit_hit> hits;  ///< by rising nonce

    bool operator==(const Findings& other) const;
};

/// A dataset on a device, from its build to its release. Its members are for the device thread.
class Dataset {
public:
    enum class Pace {
        at_once,  ///< given up, with ADIT_CANCELLED, if the inbox closes or asks for another
        by_advance,
    };

    Dataset(Device& device, Prepare request, Pace pace, Inbox& inbox, const Channel& channel);
    Dataset(const Dataset&) = delete;

    void release() { device_.release(handle_); }

    bool needs_advance() const { return pace_ == Pace::by_advance && !whole_; }

    /// With no batch pending. Throws ADIT_DEVICE_LOST unless the device gives the known answers. Reports
    /// Built at the first pass of the whole dataset.
    void check();
    bool needs_check() const { return whole_ && !passed_whole_; }

    /// With no batch pending. Always the same batch, which keeps every compute unit busy and has many hits.
    Findings sample();

    bool has_passed_whole() const { return passed_whole_; }
    bool was_given_up() const { return given_up_; }
    std::uint64_t id() const { return request_.dataset; }
    const std::string& algorithm() const { return request_.algorithm; }
    adit_dataset* handle() const { return handle_; }

private:
    bool on_progress(std::uint64_t done, std::uint64_t total);
    void check_items();
    void check_hashes();
    Findings search(NonceRange nonces, std::uint64_t boundary);

    Device& device_;
    const Prepare request_;
    const Pace pace_;
    Inbox& inbox_;
    const Channel& channel_;
    const Clock::time_point started_ = Clock::now();
    Clock::time_point last_report_;
    double build_seconds_ = 0;  ///< set before whole_
    std::atomic<bool> whole_ = false;
    std::atomic<bool> given_up_ = false;
    bool passed_whole_ = false;
    adit_dataset* handle_ = nullptr;
};

}  // namespace adit::worker
