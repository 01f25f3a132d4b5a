// A rig as its owner sees it, and what the owner can do to it. Texts may quote pools and plugins unescaped,
// but hold no password.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace adit::mining {

/// What became of the shares of one pool, or of one device.
struct ShareCounts {
    std::uint64_t accepted = 0;
    std::uint64_t stale = 0;
    std::uint64_t rejected = 0;
    std::uint64_t unanswered = 0;
    std::map<std::string, std::uint64_t> reject_reasons;  ///< a handful at most
    std::uint64_t answers = 0;
    std::chrono::microseconds total_latency{};  ///< of the answers
};

struct Sensors {
    std::optional<double> core_celsius;
    std::optional<double> memory_celsius;
    std::optional<double> fan_percent;
    std::optional<double> power_watts;
    std::optional<double> core_megahertz;
    std::optional<double> memory_megahertz;
};

enum class CardState {
    starting,  ///< or restarting
    idle,      ///< it has no job, or waits for a light cache or for its turn to build
    building,
    mining,
    paused,  ///< by its owner
    too_hot,
    out_of_memory,
    quarantined,
    stopping,
    missing,  ///< no plugin sees it, though it was there or a rule names it
};

struct CardStatus {
    std::string label;  ///< "gpu0"
    std::string name;
    std::string pci;
    std::string backend;
    bool is_cpu = false;
    std::size_t group = 0;  ///< its place in Snapshot::groups
    CardState state = CardState::starting;
    std::string last_fault;  ///< empty if it has had none
    double build_fraction = 0;
    double hashrate = 0;
    std::optional<double> verified_hashrate;  ///< once there are enough hits to tell
    std::uint64_t hashes = 0;
    ShareCounts shares;
    std::optional<std::chrono::seconds> since_last_share;
    std::uint64_t wrong_results = 0;  ///< which were not submitted
    std::uint64_t restarts = 0;
    Sensors sensors;
    bool is_stalled = false;  ///< it is not hashing, and not just briefly on its way there
};

struct PoolStatus {
    std::string name;  ///< scheme://host:port; a list may hold one name twice, with two accounts
    std::string host;
    std::uint16_t port = 0;
    std::string worker;
    ShareCounts shares;
};

/// Devices that mine one algorithm for one list of pools.
struct GroupStatus {
    std::string algorithm;
    std::vector<PoolStatus> pools;         ///< in order of preference
    std::optional<std::size_t> live_pool;  ///< that gave the job in hand
    std::uint64_t pool_switches = 0;
    std::optional<std::uint32_t> epoch;
    std::uint64_t epoch_changes = 0;
    double hashes_per_share = 0;
    std::string problem;  ///< why the pool in use does not pay; empty if it does
    std::string doubt;    ///< why the work may be going unpaid, while that is not certain
};

struct RigStatus {
    std::chrono::seconds uptime{};
    std::vector<GroupStatus> groups;
    std::vector<CardStatus> devices;
    std::vector<std::string> unserved;  ///< the labels of enabled GPUs that no plugin can mine on
};

/// Called on the event loop's thread. A request that cannot be met throws std::invalid_argument with the
/// reason, and changes nothing.
class RigControl {
public:
    /// Gets why mining has not moved to the pool, or nothing if it has.
    using PreferHandler = std::function<void(const std::string& failure)>;

    virtual ~RigControl() = default;
    virtual RigStatus snapshot() const = 0;
    /// The card goes by its label or its PCI address.
    virtual void set_paused(const std::string& card, bool paused) = 0;
    virtual void prefer_pool(std::size_t group, std::size_t pool, PreferHandler on_result) = 0;
    /// Reads the rig file again. Its changes take effect shortly after.
    virtual void reload() = 0;
};

}  // namespace adit::mining
