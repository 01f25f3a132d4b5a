#pragma once

#include "base/clock.hpp"
#include "pow/proof.hpp"
#include "pow/work.hpp"
#include "supervisor/light_cache_folder.hpp"
#include "worker/messages.hpp"

namespace adit::supervisor {

struct EpochOrder {
    pow::Algorithm algorithm{};
    pow::Epoch epoch;
    std::uint64_t height = 0;  ///< being mined now, so that the known hashes need no other program
};

/// A hit, with the work that it was found for.
struct Claim {
    const pow::Work* work = nullptr;
    adit_hit hit{};
    const pow::Reads* hint = nullptr;
};

/// All that the verifier and the workers need of an epoch. It never changes, so threads share it freely.
/// A simulation replaces the two checks, since real hashes would take it too long.
struct EpochData {
    EpochData() = default;
    EpochData(const EpochData&) = delete;
    virtual ~EpochData() = default;

    /// The final hash, if the hit's mix hash is right. It takes a microsecond.
    virtual pow::Hash256 closing_hash(const pow::Work& work, const adit_hit& hit) const;

    /// Whether the reference agrees with each. One takes milliseconds, and several not much longer.
    virtual std::vector<bool> are_right(std::span<const Claim> claims) const;

    /// Saves the light cache to disk, unless it was loaded from there.
    void keep_in(const LightCacheFolder& folder, const std::stop_token& stop) const;

    std::uint64_t dataset_bytes() const { return std::uint64_t{prepare.pages} * 2 * ADIT_ITEM_BYTES; }

    pow::Algorithm algorithm{};
    pow::Epoch epoch;
    std::vector<pow::Hash512> table;
    pow::LightDataset dataset;  ///< points into the table and the light cache
    worker::Prepare prepare;
    bool came_from_disk = false;
};

/// Takes seconds, unless the folder has its light cache. Null if it was stopped.
std::shared_ptr<const EpochData> make_epoch_data(const EpochOrder& order, const LightCacheFolder& folder,
                                                 const std::stop_token& stop = {});

}  // namespace adit::supervisor
