#pragma once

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
struct EpochData {
    EpochData() = default;
    EpochData(const EpochData&) = delete;

    /// The final hash, if the hit's mix hash is right. It takes a microsecond.
    pow::Hash256 closing_hash(const pow::Work& work, const adit_hit& hit) const;

    /// Whether the reference agrees with each. One takes milliseconds, and several not much longer.
    std::vector<bool> are_right(std::span<const Claim> claims) const;

    /// Unless it came from there.
    void keep_in(const LightCacheFolder& folder, const std::stop_token& stop) const;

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
