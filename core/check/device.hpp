// One device of a plugin, driven through the C ABI alone.
#pragma once

#include "check/dataset.hpp"
#include "worker/messages.hpp"

#include <chrono>
#include <memory>
#include <type_traits>

namespace adit::check {

/// Thrown when the plugin has broken a rule. The plugin is not called again after that.
struct Broken {
    std::string finding;
    std::string rule;  ///< If this is empty, the rule is the one that the case is about.
};

/// Thrown when a case does not apply to the plugin or the device.
struct Skipped {
    std::string reason;
};

/// Throws Broken, with that finding, unless the condition holds.
inline void expect(bool holds, const std::string& finding, const char* rule = "") {
    if (!holds) {
        throw Broken{finding, rule};
    }
}

inline constexpr const char* hints_rule =
    "A result holds at most ADIT_MAX_HINTS hints, each with its hit's reads.";

inline constexpr const char* donor_rule =
    "A table is that of its own height, whatever its donor held, and the donor can then be released.";

using Options = std::map<std::string, std::string>;

/// Records where the plugin is, such as "in collect()", so that a crash or a hang can be placed.
using Trace = std::function<void(const std::string& place)>;

/// What collect() returned for one batch.
struct Outcome {
    adit_status status = ADIT_OK;
    std::uint32_t hashes = 0;
    std::uint32_t overflow = 0;
    Hits hits;
    std::vector<adit_hint> hints;
    std::uint32_t abandoned = 0;
};

/// Makes the calls of the ABI, and throws Broken if one fails or is answered out of form. Whether the results
/// are right is for Session to check. A dataset lasts until release() or close().
class Device {
public:
    Device(const adit_plugin& table, const adit_host& services, worker::DeviceInfo device_info,
           Options options, Trace trace)
        : plugin(table),
          host(services),
          info(std::move(device_info)),
          options_(std::move(options)),
          trace_(std::move(trace)) {}

    /// Calls a function of the plugin, which must let no exception out.
    template <class Function, class... Arguments>
    auto call(const std::string& name, Function function, Arguments... arguments) {
        message = {};
        trace_("in " + name + "()");
        const std::shared_ptr<void> on_return(nullptr, [&](void*) { trace_("after " + name + "()"); });
        try {
            return function(arguments...);
        } catch (...) {
            throw Broken{"an exception escaped from " + name + "()", "No exception crosses a call."};
        }
    }

    /// Calls a function whose last argument is its message, and demands this status.
    template <class... Arguments>
    void expect_status(adit_status wanted, const char* name, Arguments... arguments) {
        compare_status(wanted, name, call(name, arguments..., &message));
    }

    void compare_status(adit_status wanted, const char* name, adit_status given, const char* rule = "") const;
    std::string message_text() const;

    /// These close the device if it is open, and open it with these options as well as the user's.
    adit_status try_open(Options options = {});
    void open(Options options = {});
    adit_status try_open_with(const adit_host& services, adit_device_limits& filled, Options options = {});
    void close();

    /// Lists the hash functions of the table that the plugin claims, in the table's order.
    std::vector<const algorithms::HashFunction*> claimed_functions() const;

    /// Returns an extension's table, or skips the case if the plugin lacks it.
    template <class Table>
    const Table& extension(const char* name) {
        const void* const table = call("extension", plugin.extension, name);
        if (table == nullptr) {
            throw Skipped{std::string("the plugin has no ") + name};
        }
        return *static_cast<const Table*>(table);
    }

    /// Sets up a dataset without telling the plugin. Skips the case if the plugin does not claim its
    /// function.
    Dataset& plan(Shape shape, BuildRule rule = {});
    /// Calls prepare(), and returns whatever its status is.
    Dataset& prepare(const Shape& shape, BuildRule rule = {});
    /// Calls begin() of the extension for building ahead, and demands this status.
    Dataset& begin(const Shape& shape, adit_status wanted = ADIT_OK);
    /// Calls prepare() of the extension for partial datasets, and returns whatever its status is.
    Dataset& prepare_part(const Shape& shape, double least_rate);
    /// Starts a build with a donor, as a worker does: it releases the donor, and if memory was short it tries
    /// again without.
    Dataset& replace(const Dataset& donor, Shape shape,
                     const std::function<Dataset&(const Shape&)>& start_build);
    /// Waits for the build to end. Returns false if its rule refused it first.
    bool wait_until_built(Dataset& dataset);
    /// Prepares a dataset and waits until it is whole.
    Dataset& build(const Shape& shape = {});
    /// Prepares a dataset of gigabytes, and returns when it can be searched. Skips the case if it does not
    /// fit, or if a CPU device would take longer than the budget.
    Dataset& prepare_large(const Shape& shape, std::chrono::seconds budget);
    void release(const Dataset& dataset);

    std::vector<Hash512> read_items(const Dataset& dataset, std::uint32_t first, std::uint32_t count);
    void submit(const adit_batch& batch) { expect_status(ADIT_OK, "submit", plugin.submit, device, &batch); }
    Outcome collect();
    Outcome collect_into(adit_batch_result& result);
    /// Submits the batch and collects it.
    Outcome search(const adit_batch& batch);
    void cancel(std::uint64_t generation) { call("cancel", plugin.cancel, device, generation); }

    const adit_plugin& plugin;
    const adit_host& host;
    worker::DeviceInfo info;
    adit_device* device = nullptr;
    adit_device_limits limits{};
    adit_message message{};

protected:
    const Dataset& dataset_of(const adit_batch& batch) const;

private:
    using BuildCall = std::function<std::remove_pointer_t<decltype(adit_plugin::prepare)>>;

    Dataset& start(Dataset& dataset, const char* name, const BuildCall& function);

    Options options_;
    Trace trace_;
    std::vector<std::unique_ptr<Dataset>> datasets_;
};

}  // namespace adit::check
