// What the supervisor and a worker say to each other. Both are one executable, so nothing is versioned.
#pragma once

#include "os/shared_memory.hpp"

#include <adit/plugin.h>

#include <array>
#include <chrono>
#include <string>
#include <variant>
#include <vector>

namespace adit::worker {

using Clock = std::chrono::steady_clock;  // one clock for all processes
using Header = std::array<std::uint8_t, 32>;
using Item = std::array<std::uint8_t, ADIT_ITEM_BYTES>;

struct NonceRange {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
};

struct KnownItem {
    std::uint32_t index = 0;
    Item value{};
};

/// What the reference says of a dataset, for a device to reproduce.
struct KnownAnswers {
    std::vector<KnownItem> items;
    Header header{};
    std::uint64_t height = 0;
    NonceRange nonces;
    std::uint64_t boundary = 0;
    std::vector<adit_hit> hits;  ///< by rising nonce
};

struct Option {
    std::string name;
    std::string value;

    bool operator==(const Option&) const = default;
};

// A worker's first command is Survey or Open.

/// Answered by PluginInfo, any DeviceInfo, and Surveyed.
struct Survey {
    std::string plugin_path;
    std::string cache_folder;
    bool list_devices = false;
    std::string only_backend;  ///< if set, other plugins list no devices
};

/// Answered by Opened.
struct Open {
    std::string plugin_path;
    std::string cache_folder;
    std::string device_id;
    std::vector<Option> options;

    bool operator==(const Open&) const = default;
};

/// Ends the search and changes to this dataset, giving up another's build. Answered by Built.
struct Prepare {
    std::uint64_t dataset = 0;  ///< names its content
    std::string algorithm;
    std::shared_ptr<const os::SharedMemory> light_cache;
    std::uint32_t pages = 0;
    std::uint32_t parents = 0;
    KnownAnswers known;
};

/// Drops the dataset that was in use before this one, and builds the next between batches if there is room.
struct PrepareAhead {
    Prepare next;
};

/// Holds the dataset in use against its known answers again.
struct CheckDataset {};

/// From a worker to itself, when a build has ended after the call that began it.
struct BuildEnded {};

/// Replaces the search at once. It runs on the dataset of the last Prepare.
struct Search {
    std::uint64_t generation = 0;  ///< rises with each Search and Idle
    Header header{};
    std::uint64_t boundary = 0;
    std::uint64_t height = 0;
    NonceRange nonces;
    double audit_hits_per_second = 0;  ///< the boundary is eased as far as it takes to get so many
};

struct Idle {
    std::uint64_t generation = 0;
};

/// Answers NeedNonces.
struct MoreNonces {
    std::uint64_t generation = 0;
    NonceRange nonces;
};

/// A worker starts no batch once it has sent this many hits in all, so it cannot outrun their verifier.
struct AllowHits {
    std::uint64_t total = 0;
};

// Each of these is answered by a Measurement, in the order of adit_probe_extension's results. A plugin
// with no probe gives no answer.
struct ProbeReads {
    std::uint64_t span_bytes = 0;
    std::uint32_t read_bytes = 0;
};
struct ProbeIntegers {};
struct ProbeLaunch {
    std::uint32_t blocks = 0;
};

using Command = std::variant<Survey, Open, Prepare, PrepareAhead, CheckDataset, BuildEnded, Search, Idle,
                             MoreNonces, AllowHits, ProbeReads, ProbeIntegers, ProbeLaunch>;

struct OptionInfo {
    std::string name;
    std::string description;
    bool is_integer = false;
    std::int64_t minimum = 0;
    std::int64_t maximum = 0;
    std::vector<std::string> choices;
};

struct PluginInfo {
    std::string name;
    std::string version;
    std::vector<std::string> algorithms;
    std::vector<std::string> architectures;
    std::vector<OptionInfo> options;
};

/// See adit_device_info.
struct DeviceInfo {
    bool is_cpu = false;
    std::int32_t priority = 0;
    std::uint32_t compute_units = 0;
    std::uint64_t memory_bytes = 0;
    std::string id;
    std::string name;
    std::string vendor;
    std::string pci;
    std::string uuid;
    std::string kernel;
    std::string problem;
};

struct Surveyed {};

struct Opened {
    bool can_probe = false;
};

struct Progress {
    std::uint64_t dataset = 0;
    double fraction = 0;
};

/// The dataset is whole and has passed its checks.
struct Built {
    std::uint64_t dataset = 0;
    double seconds = 0;  ///< zero if the device had it already
};

/// The batches that ended since the last Results. No nonce is ever in two hits of one search.
struct Results {
    std::uint64_t generation = 0;
    Clock::time_point time;  ///< when the last one ended
    std::uint64_t hashes = 0;
    double expected_hits = 0;    ///< of so many hashes
    std::uint64_t boundary = 0;  ///< that the hits were found under
    std::vector<adit_hit> hits;
    std::uint64_t faulty_hits = 0;  ///< repeated, outside their batch, or too many to be real
    std::vector<adit_hint> hints;
};

/// After Built, from a device that has variants, and again when their trials end.
struct Tuning {
    std::string winner;  ///< empty until then
};

struct NeedNonces {
    std::uint64_t generation = 0;
    std::uint64_t count = 0;
};

struct Measurement {
    std::array<double, 2> values{};
};

/// Every few seconds, if the plugin has sensors.
struct Readings {
    adit_sensors sensors{};
};

struct Log {
    std::int32_t level = ADIT_LOG_INFO;
    std::string text;
};

/// A Prepare or a probe did not fit. The worker goes on.
struct OutOfMemory {
    std::uint64_t dataset = 0;
    std::string text;
};

/// The worker's last words.
struct Failure {
    adit_status status = ADIT_DEVICE_LOST;
    std::string text;
};

using Report = std::variant<PluginInfo, DeviceInfo, Surveyed, Opened, Progress, Built, Results, Tuning,
                            NeedNonces, Measurement, Readings, Log, OutOfMemory, Failure>;

}  // namespace adit::worker
