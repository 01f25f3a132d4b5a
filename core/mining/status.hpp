// A rig's status as its owner sees it, and the commands that the owner can give. Texts may quote pools and
// plugins unescaped, but hold no password.
#pragma once

#include "pools/pool_condition.hpp"

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace adit::pools {
struct ShareOutcome;
}

namespace adit::mining {

/// Pools put job ids and nonces into their reasons, so any further reasons are counted together.
inline constexpr std::size_t max_reject_reasons = 8;

/// What became of the shares of a pool, a card, a group or the rig.
struct ShareCounts {
    std::uint64_t accepted = 0;
    std::uint64_t stale = 0;
    std::uint64_t rejected = 0;
    std::uint64_t unanswered = 0;
    std::map<std::string, std::uint64_t> reject_reasons;
    std::uint64_t answers = 0;
    std::chrono::microseconds total_latency{};  ///< Summed over the answers.
    std::uint64_t blocks = 0;
    double best_share_hashes = 0;  ///< The highest difficulty of an accepted share, in hashes.
};

void count_share(ShareCounts& counts, const pools::ShareOutcome& outcome);

/// Writes a difficulty in an algorithm's own unit, as in "4.00 G" or "0.125".
std::string difficulty_text(double hashes, double hashes_per_difficulty);

/// The hashrate that the accepted shares stand for, which is the one that a pool pays for.
struct EffectiveRate {
    double hashrate = 0;
    double margin = 0;  ///< Luck moves the rate by less than this in about 19 cases of 20.
    std::chrono::seconds span{};
};

/// What is wrong with a card now.
struct Trouble {
    std::string cause;                               ///< Such as "its core is at 91 C".
    std::string next;                                ///< Such as "It resumes at 70 C".
    std::optional<std::chrono::seconds> retry_in{};  ///< When that happens, if it has a time.
    bool stops_mining = true;
};

enum class PauseCause { none, request, schedule };

struct Sensors {
    std::optional<double> core_celsius;
    std::optional<double> memory_celsius;
    std::optional<double> fan_percent;
    std::optional<double> power_watts;
    std::optional<double> core_megahertz;
    std::optional<double> memory_megahertz;
    std::optional<double> junction_celsius;
};

/// What Adit has done with a card's clocks, power limit and fan.
struct ControlStatus {
    std::string settings;  ///< As a rig file spells them. It is empty if none are set.
    std::string problem;   ///< Why some are not in force.
    int steps_back = 0;
};

enum class CardState {
    starting,  ///< Its worker is starting, or will be restarted.
    idle,      ///< It has no job, or waits for a light cache or for its turn to build.
    building,
    mining,
    paused,  ///< Its owner or the schedule has paused it.
    too_hot,
    out_of_memory,
    quarantined,
    stopping,
    missing,  ///< No plugin sees it, though it was there or a rule names it.
};

struct CardStatus {
    std::string label;  ///< Such as "gpu0".
    std::string name;
    std::string pci;
    std::string backend;
    bool is_cpu = false;
    std::size_t group = 0;  ///< An index into RigStatus::groups.
    CardState state = CardState::starting;
    std::string last_fault;  ///< Empty if it has had none. It may be long over.
    double build_fraction = 0;
    double hashrate = 0;
    std::optional<double> verified_hashrate;  ///< Empty until there are enough hits to tell.
    std::uint64_t hashes = 0;
    ShareCounts shares;
    std::optional<std::chrono::seconds> since_last_share;
    std::uint64_t wrong_results = 0;  ///< These were not submitted.
    std::uint64_t restarts = 0;
    Sensors sensors;
    bool is_stalled = false;  ///< It is not hashing, and not just briefly on its way there.
    std::optional<double>
        dag_held_fraction;         ///< How much of its DAG is on the card. Empty while it has none.
    bool is_off_schedule = false;  ///< It is paused by the schedule alone.
    int throttle_percent = 100;
    ControlStatus control;
    std::optional<Trouble> trouble{};
    bool is_paused_alone = false;  ///< A command for this card has paused it.
    std::optional<EffectiveRate> effective{};
};

struct PoolStatus {
    std::string name;  ///< scheme://host:port. A list may hold one name twice, with two accounts.
    std::string host;
    std::uint16_t port = 0;
    std::string worker;
    ShareCounts shares;
    pools::PoolCondition condition{};
};

/// Devices that mine one algorithm for one list of pools.
struct GroupStatus {
    std::string algorithm;
    std::vector<PoolStatus> pools;         ///< In order of preference.
    std::optional<std::size_t> live_pool;  ///< The pool that gave the present job.
    std::uint64_t pool_switches = 0;
    std::optional<std::uint32_t> epoch;
    std::uint64_t epoch_changes = 0;
    double hashes_per_share = 0;
    std::string problem;   ///< Why the pool in use does not pay. Empty if it does.
    std::string doubt;     ///< Why the work may be going unpaid, while that is not certain.
    std::string name{};    ///< The algorithm, with a number if another group has it too: "etchash-2".
    ShareCounts shares{};  ///< They include those of pools that a reload has removed.
    std::optional<EffectiveRate> effective{};
    std::optional<double> hashes_per_block{};  ///< The network's difficulty, if the pool gives it.
    double hashes_per_difficulty = 1;
};

struct RigStatus {
    std::chrono::seconds uptime{};
    std::vector<GroupStatus> groups;
    std::vector<CardStatus> devices;
    std::vector<std::string> unserved;  ///< The labels of enabled GPUs that no plugin can mine on.
    ShareCounts shares{};  ///< All since the start, with no best one: algorithms differ in difficulty.
    PauseCause pause = PauseCause::none;
};

/// How the displays and the API reach the rig, on the event loop's thread. A request that cannot be met
/// throws std::invalid_argument with the reason, and changes nothing.
class RigControl {
public:
    /// Receives the reason why mining has not moved to the pool, or an empty text if it has.
    using PreferHandler = std::function<void(const std::string& failure)>;

    virtual ~RigControl() = default;
    virtual RigStatus snapshot() const = 0;
    /// The card goes by its label or its PCI address.
    virtual void set_paused(const std::string& card, bool paused) = 0;
    /// Ends a card's quarantine, or its wait for memory, at once.
    virtual void retry(const std::string& card) = 0;
    /// Cards that are paused one by one stay so when the rig resumes.
    virtual void set_rig_paused(bool paused) = 0;
    virtual void prefer_pool(std::size_t group, std::size_t pool, PreferHandler on_result) = 0;
    /// Reads the rig file again. Its changes take effect shortly after.
    virtual void reload() = 0;
    /// Stops the cards, and gives the last shares a second to be answered.
    virtual void stop() = 0;
};

}  // namespace adit::mining
