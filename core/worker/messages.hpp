// The commands that the supervisor sends to a worker, and the reports that come back. Both processes run the
// same executable, so the messages need no versions.
#pragma once

#include "algorithms/dataset.hpp"
#include "os/memory.hpp"

#include <adit/plugin.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace adit::worker {

using Clock = std::chrono::steady_clock;  // All processes read the same time from it.
using Header = std::array<std::uint8_t, 32>;
using LongHeader = std::vector<std::uint8_t>;  // It is empty unless the hash takes more than a Header.
using Item = std::array<std::uint8_t, ADIT_ITEM_BYTES>;

struct NonceRange {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
};

struct KnownItem {
    std::uint32_t index = 0;
    Item value{};
};

/// Items and hits that the supervisor has computed for a dataset. A device must reproduce them before it
/// mines.
struct KnownAnswers {
    std::vector<KnownItem> items;
    Header header{};
    std::uint64_t height = 0;
    NonceRange nonces;
    std::uint64_t boundary = 0;
    std::vector<adit_hit> hits;  ///< Sorted by nonce.
    LongHeader long_header{};
};

/// A device option that the user has set.
struct Option {
    std::string name;
    std::string value;

    bool operator==(const Option&) const = default;
};

// The commands follow. A worker's first command is Survey or Open.

/// Asks what a plugin is and sees. The worker sends PluginInfo, a DeviceInfo for each device and Surveyed,
/// and then exits.
struct Survey {
    std::string plugin_path;
    std::string cache_folder;
    bool list_devices = false;
    std::string only_backend;  ///< If it is set, a plugin of another name lists no devices.
};

/// Loads a plugin and opens one of its devices. The worker answers with Opened.
struct Open {
    std::string plugin_path;
    std::string cache_folder;
    std::string device_id;
    std::vector<Option> options;

    bool operator==(const Open&) const = default;
};

/// Ends the search, cancels the build of any other dataset, and changes to this one. The worker answers with
/// Built or OutOfMemory.
struct Prepare {
    std::uint64_t dataset = 0;  ///< Datasets with the same id have the same content.
    std::string algorithm;
    std::shared_ptr<const os::SharedMemory> light_cache;
    std::uint32_t pages = 0;
    std::uint32_t parents = 0;
    KnownAnswers known;
    bool enlarges = false;  ///< If the device holds only a part of this dataset, it builds it again.
    /// These two are for the table of one block, which has no light cache.
    std::uint32_t elements = 0;
    std::uint32_t height = 0;

    bool is_table() const { return elements > 0; }
    algorithms::LightDataset light_dataset() const {
        const auto bytes = light_cache ? light_cache->bytes() : std::span<const std::uint8_t>();
        return {{reinterpret_cast<const Hash512*>(bytes.data()), bytes.size() / sizeof(Hash512)},
                pages,
                parents,
                {},
                elements,
                height};
    }
    std::uint64_t dataset_bytes() const { return std::uint64_t{pages} * 2 * ADIT_ITEM_BYTES; }
};

/// Drops the dataset that was in use before this one, and builds the next between batches if there is room.
struct PrepareAhead {
    Prepare next;
};

/// Checks the dataset in use against its known answers again.
struct CheckDataset {};

/// The worker answers with Room, or not at all if its plugin holds no partial datasets.
struct AskRoom {};

/// A worker sends this to itself when a build completes, which may happen in the background.
struct BuildEnded {};

/// Replaces the search at once. It runs on the dataset of the last Prepare.
struct Search {
    std::uint64_t generation = 0;  ///< It rises with each Search and Idle.
    Header header{};
    std::uint64_t boundary = 0;
    std::uint64_t height = 0;
    NonceRange nonces;
    double audit_hits_per_second = 0;  ///< The worker eases the boundary until it gets so many hits.
    LongHeader long_header{};
};

/// Ends the search.
struct Idle {
    std::uint64_t generation = 0;
};

/// Answers NeedNonces.
struct MoreNonces {
    std::uint64_t generation = 0;
    NonceRange nonces;
};

/// A worker starts no batch once it has sent this many hits in all, so that the verifier can keep up.
struct AllowHits {
    std::uint64_t total = 0;
};

/// What the owner has set for the card.
struct Conditions {
    int throttle_percent = 100;
    std::string clocks;  ///< Its clocks and power limit, as a text. The best variant depends on them.

    bool operator==(const Conditions&) const = default;
};

// These three make the calls of adit_probe_extension. The worker answers each with a Measurement or with
// OutOfMemory, or not at all if its plugin has no probe.
struct ProbeReads {
    std::uint64_t span_bytes = 0;
    std::uint32_t read_bytes = 0;
};
struct ProbeIntegers {};
struct ProbeLaunch {
    std::uint32_t blocks = 0;
};

using Command = std::variant<Survey, Open, Prepare, PrepareAhead, CheckDataset, AskRoom, BuildEnded, Search,
                             Idle, MoreNonces, AllowHits, Conditions, ProbeReads, ProbeIntegers, ProbeLaunch>;

// The reports follow.

/// Describes a device option. adit_option_info explains the fields.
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
    bool can_hold_part = false;  ///< Whether it has the extension for partial datasets.
};

/// Describes a device. adit_device_info explains the fields.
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
    bool is_integrated = false;
};

/// Ends the answer to a Survey.
struct Surveyed {};

struct Opened {
    bool can_probe = false;
    bool can_hold_part = false;  ///< Whether it can mine with a dataset that does not quite fit.
};

/// Says how far a dataset's build has come.
struct Progress {
    std::uint64_t dataset = 0;
    double fraction = 0;
};

/// The dataset is complete and has passed its checks.
struct Built {
    std::uint64_t dataset = 0;
    double seconds = 0;        ///< How long the build took, or zero if the device had the dataset already.
    double held_fraction = 1;  ///< How much of the dataset is on the device.
    double kept_rate = 1;      ///< About what fraction of its full hashrate that leaves it.
};

/// The size of the largest whole dataset that the device could hold. A worker also sends this just before it
/// tries a partial one.
struct Room {
    std::uint64_t bytes = 0;
};

/// Sums up the batches that have ended since the last Results. No nonce is ever in two hits of one search.
struct Results {
    std::uint64_t generation = 0;
    Clock::time_point time;      ///< When the last batch ended.
    std::uint64_t hashes = 0;    ///< Only those that were finished.
    double expected_hits = 0;    ///< How many hits these hashes give on average.
    std::uint64_t boundary = 0;  ///< The boundary at which the hits were found.
    std::vector<adit_hit> hits;
    std::uint64_t faulty_hits = 0;  ///< Counts hits that were repeated, outside their batch, or too many.
    std::vector<adit_hint> hints;
};

/// A device that has variants sends this after Built, as it checks each, and when their trials end.
struct Tuning {
    std::string winner;  ///< The best variant's name, or empty while the trials go on.
};

/// Asks for MoreNonces before the search runs out.
struct NeedNonces {
    std::uint64_t generation = 0;
    std::uint64_t count = 0;
};

/// Holds a probe's results, in the order in which adit_probe_extension gives them.
struct Measurement {
    std::array<double, 2> values{};
};

/// A worker sends this every two seconds if its plugin has sensors.
struct Readings {
    adit_sensors sensors{};
};

struct Log {
    std::int32_t level = ADIT_LOG_INFO;
    std::string text;
};

/// A Prepare or a probe did not fit. The worker goes on.
struct OutOfMemory {
    std::uint64_t dataset = 0;  ///< It is zero for a probe.
    std::string text;
};

/// Says why the worker is about to exit.
struct Failure {
    adit_status status = ADIT_DEVICE_LOST;
    std::string text;
};

using Report = std::variant<PluginInfo, DeviceInfo, Surveyed, Opened, Progress, Built, Room, Results, Tuning,
                            NeedNonces, Measurement, Readings, Log, OutOfMemory, Failure>;

}  // namespace adit::worker
