// What Adit learns about a pool. It is kept on disk, so that a restart repeats nothing that the pool refused.
#pragma once

#include "os/disk_cache.hpp"
#include "pools/dialects/dialect.hpp"

#include <filesystem>
#include <future>
#include <map>
#include <set>

namespace adit::pools {

/// Learns which optional requests one pool does not want, whether it says so or hangs up on them.
class OptionalRequests {
public:
    using Methods = std::set<OptionalMethod>;

    explicit OptionalRequests(Methods refused = {}) : refused_{std::move(refused)} {}

    bool allows(OptionalMethod method) const;

    /// Forgets the requests of the last connection.
    void on_connect() { unanswered_.clear(); }
    void record(const OptionalRequest& request, Time now);

    /// Call this when the pool hangs up before its first job. Returns true if an unanswered optional request
    /// may be the cause. The next connection then leaves that request out.
    bool suspect_unanswered();
    /// Records that leaving the suspected requests out gave a job, so they count as refused.
    void confirm_suspicion() {
        refused_.merge(suspected_);
        drop_suspicion();
    }
    /// Records that leaving them out did not help.
    void drop_suspicion() { suspected_.clear(); }

    /// Call this when the pool hangs up after it has given a job.
    void on_hang_up(Time now);

    /// Returns the refusals that are worth remembering after a restart.
    const Methods& refused() const { return refused_; }

private:
    Methods refused_;
    Methods refused_for_now_;  ///< They met an error that may pass.
    Methods suspected_;
    Methods hung_up_on_;  ///< They were sent just before the last connection ended.
    /// The requests of this connection that the pool has not taken, and when each was first sent.
    std::map<OptionalMethod, Time> unanswered_;
};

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

/// Keeps one pool's memory in the disk cache. If that fails, the pool's dialect is merely detected again.
class PoolMemoryFile {
public:
    /// Loads the memory. With an empty folder, nothing is read or written.
    PoolMemoryFile(const std::filesystem::path& folder, const PoolUrl& url, algorithms::Algorithm algorithm);

    const PoolMemory& memory() const { return memory_; }

    /// Writes the memory on another thread, if it has changed. Destruction waits for that.
    void save(const PoolMemory& memory);

private:
    os::DiskCache cache_;
    std::string key_;
    PoolMemory memory_;
    std::future<void> last_write_;
};

}  // namespace adit::pools
