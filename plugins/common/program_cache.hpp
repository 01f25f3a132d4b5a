// A cache on disk, for the plugins that compile at run time.
#pragma once

#include <adit/plugin.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace adit::gpu {

/// All that a compiled program depends on.
struct ProgramKey {
    std::string device;
    std::string driver;
    std::string options;
    std::string_view source;
};

/// The cache's entry for one program. A cache that is absent, read-only or corrupt only ever misses.
class CachedProgram {
public:
    CachedProgram(const adit_host& host, const ProgramKey& key);

    /// Gives exactly what was stored under this key, or nothing.
    std::optional<std::string> load() const;

    /// Other processes see the old entry or the new one, never a part.
    void store(std::string_view binary) const;

private:
    std::filesystem::path path_;  ///< empty if the host has no cache
    std::string key_;
};

}  // namespace adit::gpu
