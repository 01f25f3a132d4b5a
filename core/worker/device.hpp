#pragma once

#include "worker/messages.hpp"

#include <adit/plugin.hpp>
#include <mutex>
#include <optional>

namespace adit::worker {

/// The text of a fixed field, even if a plugin left it unterminated.
template <std::size_t Size>
std::string text_of(const char (&field)[Size]) {
    return {field, strnlen(field, Size)};
}

/// Calls a function of the ABI whose last argument is its message. Throws sdk::Error if it fails.
template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
    adit_message message{};
    const adit_status status = function(arguments..., &message);
    if (status != ADIT_OK) {
        const std::string cause = text_of(message.text);
        throw sdk::Error(status, cause.empty() ? "the plugin failed and gave no reason" : cause);
    }
}

/// Runs an action, which may be cancelled. If it does not fit, returns the plugin's words on that.
template <class Action>
std::optional<std::string> unless_out_of_memory(Action action) {
    try {
        action();
    } catch (const sdk::Error& error) {
        if (error.status() == ADIT_OUT_OF_MEMORY) {
            return error.what();
        }
        if (error.status() != ADIT_CANCELLED) {
            throw;
        }
    }
    return std::nullopt;
}

/// See adit_variants.
struct Variants {
    std::string conditions;
    std::vector<std::string> names;
};

/// An open device of a plugin. The contracts are those of plugin.h; failures are thrown as sdk::Error.
class Device {
public:
    Device(const adit_plugin& plugin, const adit_host& host, const Open& request);
    Device(const Device&) = delete;

    /// Not a destructor: after a failure the process ends without calling into the plugin again.
    void close() { plugin_.close(handle_); }

    const adit_device_limits& limits() const { return limits_; }
    const std::string& cache_folder() const { return cache_folder_; }
    /// The plugin, its version, the device and its options.
    const std::string& identity() const { return identity_; }

    adit_dataset* prepare(const adit_dataset_spec& spec);
    bool can_build_ahead() const { return ahead_ != nullptr; }
    adit_dataset* begin(const adit_dataset_spec& spec);
    void advance(adit_dataset* dataset) { call(ahead_->advance, handle_, dataset); }
    void release(adit_dataset* dataset) { plugin_.release(handle_, dataset); }
    Item read_item(adit_dataset* dataset, std::uint32_t index);

    void submit(const adit_batch& batch) { call(plugin_.submit, handle_, &batch); }
    /// Valid until the next call. Its hits are sorted by nonce.
    const adit_batch_result& collect(const adit_batch& oldest);
    void cancel(std::uint64_t generation) { plugin_.cancel(handle_, generation); }

    bool has_sensors() const { return sensors_ != nullptr; }
    /// Any thread.
    Readings read_sensors();

    bool has_variants() const { return variants_ != nullptr; }
    Variants variants(adit_dataset* dataset);
    void choose_variant(adit_dataset* dataset, std::uint32_t index) {
        variants_->choose(handle_, dataset, index);
    }

    bool can_probe() const { return probe_ != nullptr; }
    Measurement measure(const ProbeReads& request);
    Measurement measure(const ProbeIntegers& request);
    Measurement measure(const ProbeLaunch& request);

private:
    const adit_plugin& plugin_;
    const adit_probe_extension* probe_;
    const adit_ahead_extension* ahead_;
    const adit_sensors_extension* sensors_;
    const adit_variants_extension* variants_;
    std::string cache_folder_;
    std::string identity_;
    std::mutex sensors_mutex_;
    adit_device* handle_ = nullptr;
    adit_device_limits limits_{.struct_size = sizeof limits_};
    adit_batch_result result_{};
};

adit_batch make_batch(adit_dataset* dataset, const Search& search, NonceRange nonces);

}  // namespace adit::worker
