#pragma once

#include "pow/hash.hpp"

#include <filesystem>
#include <span>
#include <stop_token>

namespace adit::supervisor {

/// Light caches on disk, which spare a restart the seconds of their serial build. Nothing here throws: a file
/// that is damaged or cannot be written is only built again. Threads and processes may share a folder.
struct LightCacheFolder {
    std::filesystem::path path;
    std::uint64_t max_bytes = 0;  ///< zero keeps none

    /// False unless the cache of this seed and size is there and whole.
    bool load(const pow::Hash256& seed, std::span<std::uint8_t> cache) const;

    /// Makes room by removing those that were used longest ago.
    void store(const pow::Hash256& seed, std::span<const std::uint8_t> cache,
               const std::stop_token& stop) const;
};

/// The user's, or none for a user with no home.
LightCacheFolder user_light_caches(std::uint64_t max_bytes);

}  // namespace adit::supervisor
