#pragma once

#include "algorithms/algorithm.hpp"
#include "algorithms/work.hpp"
#include "base/clock.hpp"
#include "os/disk_cache.hpp"
#include "worker/messages.hpp"

namespace adit::mining {

struct EpochOrder {
    algorithms::Algorithm algorithm;
    algorithms::Epoch epoch;
    std::uint64_t height = 0;  ///< being mined now, so that the known hashes need no other program
};

/// A hit, with the work that it was found for.
struct Claim {
    const algorithms::Work* work = nullptr;
    adit_hit hit{};
    const algorithms::Reads* hint = nullptr;
};

/// All that the verifier and the workers need of an epoch. It never changes, so threads share it freely.
/// A simulation replaces the two checks, since real hashes would take it too long.
struct EpochData {
    explicit EpochData(const EpochOrder& order)
        : hash_function(order.algorithm.hash_function()), epoch(order.epoch) {}
    EpochData(const EpochData&) = delete;
    virtual ~EpochData() = default;

    /// The final hash, if the hit's mix hash is right. It takes a microsecond.
    virtual Hash256 closing_hash(const algorithms::Work& work, const adit_hit& hit) const;

    /// Whether the reference agrees with each. One takes milliseconds, and several not much longer.
    virtual std::vector<bool> are_right(std::span<const Claim> claims) const;

    /// Saves the light cache to disk, unless it was loaded from there.
    void keep_in(const os::DiskCache& disk, const std::stop_token& stop) const;

    std::uint64_t dataset_bytes() const { return std::uint64_t{prepare.pages} * 2 * ADIT_ITEM_BYTES; }

    const algorithms::HashFunction& hash_function;
    algorithms::Epoch epoch;
    std::vector<Hash512> table;
    algorithms::LightDataset dataset;  ///< points into the table and the light cache
    worker::Prepare prepare;
    bool came_from_disk = false;
};

/// The light caches in the user's cache folder, which spare a restart the seconds of their serial build.
os::DiskCache light_cache_store(std::uint64_t max_bytes);

/// Takes seconds, unless the disk has its light cache. Null if it was stopped.
std::shared_ptr<const EpochData> make_epoch_data(const EpochOrder& order, const os::DiskCache& disk,
                                                 const std::stop_token& stop = {});

}  // namespace adit::mining
