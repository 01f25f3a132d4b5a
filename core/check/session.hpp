// One open device of a plugin, used through the C ABI alone, and what cases expect of it.
#pragma once

#include "check/reference.hpp"
#include "worker/messages.hpp"

#include <condition_variable>
#include <functional>
#include <mutex>

namespace adit::check {

using Options = std::map<std::string, std::string>;

inline constexpr std::uint64_t every_hash = UINT64_MAX;

/// Of the structs that have grown since ABI 1.0.
inline constexpr std::size_t first_limits_size = offsetof(adit_device_limits, longest_batch_microseconds);
inline constexpr std::size_t first_batch_size = offsetof(adit_batch, share_boundary);
inline constexpr std::size_t first_result_size = offsetof(adit_batch_result, hint_count);

/// Thrown when the plugin has broken a rule. It is not called again after that.
struct Broken {
    std::string finding;
    std::string rule;  ///< empty for the rule that the case is about
};

/// Thrown when a case does not apply to the plugin or the device.
struct Skipped {
    std::string reason;
};

/// Is told where the plugin is, as in "in collect()", so that a crash or a hang can be placed.
using Trace = std::function<void(const std::string& place)>;

/// Is asked on each progress call whether the build may go on.
using BuildRule = std::function<bool(std::uint64_t done, std::uint64_t total)>;

/// A call of prepare(), and the dataset that it gave, if any.
class Dataset {
public:
    Dataset(const Shape& shape, BuildRule rule) : reference(shape), rule_(std::move(rule)) {}

    /// With a progress callback that reports to this object.
    adit_dataset_spec spec();
    bool is_built();

    const Reference reference;
    adit_dataset* handle = nullptr;
    adit_status status = ADIT_OK;
    std::string message;

private:
    friend class Session;

    static std::int32_t on_progress(void* context, std::uint64_t done, std::uint64_t total);

    BuildRule rule_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::uint64_t done_ = 0;
    bool built_ = false;
    bool refused_ = false;
    std::string wrong_progress_;
};

struct Outcome {
    adit_status status = ADIT_OK;
    std::uint32_t hashes = 0;
    std::uint32_t overflow = 0;
    Hits hits;
    std::vector<adit_hint> hints;
};

/// Its header is made from its other fields, so that no two batches of a case share one by accident.
adit_batch batch_of(const Dataset& dataset, std::uint64_t first_nonce, std::uint32_t count,
                    std::uint64_t boundary = every_hash);

void expect(bool holds, const std::string& otherwise);

/// Checks that the batch ended with all of its hits and no others.
void expect_complete(const Dataset& dataset, const adit_batch& batch, const Outcome& outcome);

/// Checks a batch that had to end early, and in which every hash is a hit.
void expect_cut_short(const Dataset& dataset, const adit_batch& batch, const Outcome& outcome);

/// A member throws Broken if a call that it needs fails. A dataset lasts until release() or close().
class Session {
public:
    Session(const adit_plugin& table, const adit_host& services, worker::DeviceInfo device_info,
            Options options, Trace trace);

    /// Calls the plugin, which must let no exception out.
    template <class Function, class... Arguments>
    auto call(const char* name, Function function, Arguments... arguments) {
        const Calling calling(*this, name);
        try {
            return function(arguments...);
        } catch (...) {
            report_escape(name);
        }
    }

    /// Calls a function whose last argument is its message, and demands this status.
    template <class... Arguments>
    void expect_status(adit_status wanted, const char* name, Arguments... arguments) {
        compare_status(wanted, name, call(name, arguments..., &message));
    }

    void compare_status(adit_status wanted, const char* name, adit_status given, const char* rule = "") const;
    std::string message_text() const;

    /// Closes the device if it is open, and opens it with these options as well as the user's.
    adit_status try_open(Options options = {});
    void open(Options options = {});
    /// Gives open() this host and these limits to fill.
    adit_status try_open_with(const adit_host& services, adit_device_limits& filled, Options options = {});
    void close();

    bool implements(algorithms::Algorithm algorithm) const;
    const adit_option_info* find_option(std::string_view name) const;

    /// Skips the case if the plugin lacks it.
    template <class Table>
    const Table& extension(const char* name) {
        return *static_cast<const Table*>(find_extension(name));
    }

    /// A dataset that the plugin has not heard of yet.
    Dataset& plan(Shape shape, BuildRule rule = {});
    /// Returns when prepare() does, whatever its status.
    Dataset& prepare(const Shape& shape, BuildRule rule = {});
    /// The same through the extension for building ahead.
    Dataset& begin(const Shape& shape);
    /// Waits for the build to end. False if it was refused first.
    bool wait_until_built(Dataset& dataset);
    /// Returns when the dataset is whole.
    Dataset& build(const Shape& shape = {});
    /// Returns when a dataset of gigabytes can be searched. Skips the case if it does not fit, or if the pace
    /// of a CPU device shows that it would take longer than the budget.
    Dataset& prepare_large(const Shape& shape, std::chrono::seconds budget);
    /// The same, but returns when it is whole.
    Dataset& build_large(const Shape& shape, std::chrono::seconds budget);
    void release(const Dataset& dataset);

    std::vector<Hash512> read_items(const Dataset& dataset, std::uint32_t first, std::uint32_t count);
    void submit(const adit_batch& batch);
    Outcome collect();
    Outcome collect_into(adit_batch_result& result);
    Outcome search(const adit_batch& batch);
    void cancel(std::uint64_t generation);

    /// A batch that takes far longer than a case waits, and whose every hash is a hit that can be counted.
    adit_batch endless_batch(const Dataset& dataset, std::uint64_t generation) const;

    void expect_items(const Dataset& dataset, std::uint32_t first, std::uint32_t count);
    void expect_all_items(const Dataset& dataset);
    void expect_search(const Dataset& dataset, const adit_batch& batch);
    /// Keeps the queue full until the batches are through, and checks each.
    void expect_pipeline(const std::vector<adit_batch>& batches);
    /// Builds a small dataset, and checks all of its items and a search.
    void expect_device_works(const Shape& shape = {});
    /// Checks both ends, the places where a 32-bit offset would wrap, and hashes that read all over.
    void expect_no_offset_wraps(const Dataset& dataset);
    /// Checks that a share ends its batch, and that neither another hit nor the next batch is affected.
    void expect_share_ends_batch(const Dataset& dataset);
    void expect_random_periods(int count, std::uint32_t seed);
    /// Checks one hash over the real dataset of its block.
    void expect_known_hash(algorithms::Algorithm algorithm, const algorithms::Attempt& attempt,
                           const algorithms::HashResult& result);

    const adit_plugin& plugin;
    const adit_host& host;
    worker::DeviceInfo info;
    adit_device* device = nullptr;
    adit_device_limits limits{};
    adit_message message{};

private:
    class Calling {
    public:
        Calling(Session& session, const char* name);
        ~Calling();

    private:
        Session& session_;
        std::string name_;
    };

    [[noreturn]] static void report_escape(const char* name);
    const void* find_extension(const char* name);
    Dataset& start(Dataset& dataset, const char* name, decltype(adit_plugin::prepare) function);

    Options options_;
    Trace trace_;
    std::vector<std::unique_ptr<Dataset>> datasets_;
};

}  // namespace adit::check
