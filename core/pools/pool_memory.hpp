// What Adit has learnt about a pool, kept on disk so that a restart repeats nothing that the pool refused.
#pragma once

#include "pools/dialects/dialect.hpp"

#include <filesystem>
#include <set>

namespace adit::pools {

struct KnownDialects {
    std::optional<DialectKind> working;
    std::set<DialectKind> refused;

    bool operator==(const KnownDialects&) const = default;
};

struct PoolMemory {
    KnownDialects dialects;
    std::set<OptionalMethod> refused_methods;

    bool operator==(const PoolMemory&) const = default;
};

/// One pool's file. If it is damaged or cannot be written, the pool is only detected again.
class PoolMemoryFile {
public:
    /// With an empty folder, nothing is read or written.
    PoolMemoryFile(const std::filesystem::path& folder, const PoolUrl& url, algorithms::Algorithm algorithm);

    const PoolMemory& memory() const { return memory_; }

    /// Writes the file only if the memory has changed.
    void save(const PoolMemory& memory);

private:
    std::filesystem::path path_;
    PoolMemory memory_;
};

}  // namespace adit::pools
