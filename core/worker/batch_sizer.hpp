#pragma once

#include <adit/plugin.h>

#include <chrono>

namespace adit::worker {

/// The chance that a hash is a hit.
inline double hit_chance(std::uint64_t boundary) {
    return (static_cast<double>(boundary) + 1) * 0x1p-64;
}

/// Sizes batches by a device's measured rate. A share waits for its batch, so they are only as long as keeps
/// the device busy, unless it can end them at a share.
class BatchSizer {
public:
    explicit BatchSizer(const adit_device_limits& limits) : limits_(limits) {}

    void record(std::uint64_t hashes, std::chrono::duration<double> busy);

    /// The boundary that gives about so many hits a second. Zero until the rate is known.
    std::uint64_t boundary_for(double hits_per_second) const;

    /// Whether shares at this boundary should end their batches: the device can, and they are rare enough.
    bool ends_at_shares(std::uint64_t boundary) const;

    /// Whole batch units, unless so easy a boundary would overflow the batch's hits.
    std::uint64_t batch_nonces(std::uint64_t boundary) const;

    /// The same, for a batch that its first share ends.
    std::uint64_t long_batch_nonces(std::uint64_t boundary, std::uint64_t share_boundary) const;

    /// How many nonces to ask for at a time: about a second's, since a job switch wastes the rest.
    std::uint64_t lease_nonces() const;

private:
    double rate() const { return seconds_ > 0 ? hashes_ / seconds_ : 0; }
    double shortest_nonces() const { return rate() * limits_.batch_microseconds * 1e-6; }
    std::uint64_t fit(double nonces, std::uint64_t boundary) const;

    adit_device_limits limits_;
    double hashes_ = 0;  ///< this and seconds_ are sums in which old batches fade
    double seconds_ = 0;
};

}  // namespace adit::worker
